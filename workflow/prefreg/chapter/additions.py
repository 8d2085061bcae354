"""Tables of what the chapter leaves out. Nothing printed can be compared with them."""

import pandas as pd

from prefreg.chapter.layouts import INTERVAL, VARIABLES, arrange
from prefreg.reporting.fitted import Fit
from prefreg.reporting.study_tables import divergence_note
from prefreg.reporting.table import Table

_TERM_AND_INTERVAL = {"term": "Term"} | INTERVAL


def gender_gap(fit: Fit) -> Table:
    """How much of the gap in entering the tournament risk preferences account for."""
    rows = {
        "Whole gap, women less men": "gap:female",
        "Gap at equal risk aversion": "mfx:female",
        "Part due to risk aversion": "gap:female|explained",
        "That part as a share of the whole": "gap:female|share",
    }
    frame = arrange(fit.estimates, rows)
    frame.loc[frame.index[-1], ["mean", "sd"]] = float("nan")
    return _table(
        fit,
        frame,
        "The gender gap in the probability of entering the tournament, corrected model",
        "The share is a ratio whose denominator can come near zero, so it has no mean or SD.",
        {
            "term": "Term",
            "mean": "Mean",
            "sd": "SD",
            "q2.5": "2.5%",
            "q50": "50%",
            "q97.5": "97.5%",
        },
    )


def intensive_margin(fit: Fit) -> Table:
    """The interval regression of section 9.6.1."""
    rows = {
        "Marginal effect of being female": "mfx:female",
        "Marginal effect of r": "mfx:r",
        "Coefficient: constant": "Intercept",
        "Coefficient: female": "female",
        "Coefficient: r": "r",
        "SD of the error": "sigma",
        "Mean of r: men": "mean(r)",
        "Mean of r: women less men": "mean(r):female",
        "SD of r": "sd(r)",
    }
    return _table(
        fit,
        arrange(fit.estimates, rows),
        "Share of points put in the tournament, interval regression",
        "Our reconstruction from the data list in section 9.6.1: the chapter prints neither this "
        "model nor a result to compare with. Marginal effects are on the expected share (0 to 1), "
        "and coefficients on its logit.",
        _TERM_AND_INTERVAL,
    )


def trust_scale_effects(fit: Fit) -> Table:
    """The ordered logit's marginal effects."""
    summary = fit.estimates
    parts = []
    for label, variable in VARIABLES["trust_binary"].items():
        rows = summary[summary["variable"] == variable]
        on = ("Pr(score = " + rows["category"] + ")").fillna("Expected score")
        parts.append(rows.assign(quantity=rows["term"], term=label, on=on))
    return _table(
        fit,
        pd.concat(parts),
        "Marginal effects on trust on a scale of 0 to 10, corrected ordered logit",
        "Averages over respondents. A term's effects on the probabilities add up to zero.",
        {"term": "Term", "on": "Effect on"} | INTERVAL,
    )


def _table(fit: Fit, frame: pd.DataFrame, caption: str, note: str, shown: dict[str, str]) -> Table:
    kept = [column for column in (*shown, "quantity") if column in frame]
    notes = [note, *divergence_note(fit.record)]
    return Table(frame[kept], caption, notes, fit.study.simulated, shown, digits=4)


ADDITIONS = {build.__name__: build for build in (gender_gap, intensive_margin, trust_scale_effects)}
