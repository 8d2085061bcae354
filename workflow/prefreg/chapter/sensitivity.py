"""What each erratum, alternative reading and model of measurement does to each reported effect.

A variant is named <example>-<version>-<change>, and is compared with <example>-<version>.
"""

import pandas as pd

from prefreg.chapter.layouts import INTERVAL, LAYOUT_OF, VERSIONS, arrange
from prefreg.reporting.fitted import Fit
from prefreg.reporting.study_tables import divergence_note
from prefreg.reporting.table import Table

_EFFECTS = {example: layout.rows for example, layout in LAYOUT_OF.items()} | {
    "competition": {
        "Female": "mfx:female",
        "r": "mfx:r",
        "Gender gap due to r": "gap:female|explained",
        "Share of the gap due to r (median)": "gap:female|share",
    }
}
_STATISTICS = INTERVAL | {"p_positive": "P(>0)"}


def sensitivity_frame(fits: list[Fit]) -> pd.DataFrame:
    """A row for each fit and effect, with each version ahead of its variants."""
    by_name = {fit.study.name: fit for fit in fits}
    parts = []
    for name in sorted(by_name, key=lambda n: (n.split("-")[0], "-corrected" in n, n)):
        example, version, *change = name.split("-")
        fit, base = by_name[name], by_name[f"{example}-{version}"]
        effects, base_effects = _effects(fit, example), _effects(base, example)
        variant = [VERSIONS[version], fit.study.title or "-".join(change)][: 1 + bool(change)]
        part = effects.reset_index().assign(
            study=name,
            example=example,
            variant=" + ".join(variant),
            baseline=VERSIONS[version],
            people=fit.record.people,
            status="failed" if fit.record.failure else "passed",
        )
        shift = (effects["mean"] - base_effects["mean"]) / base_effects["sd"]
        parts.append(part.assign(shift=part["term"].map(shift) if change else float("nan")))
    return pd.concat(parts, ignore_index=True)


def _effects(fit: Fit, example: str) -> pd.DataFrame:
    """The table's marginal effects or, where it prints none, its slopes."""
    rows = {label: term for label, term in _EFFECTS[example].items() if term != "Intercept"}
    if fit.record.failure:
        return pd.DataFrame(float("nan"), pd.Index(list(rows), name="term"), list(_STATISTICS))
    found = arrange(fit.estimates, rows).set_index("term")
    share = found["quantity"] == "gap:female|share"  # a ratio has no stable mean or SD
    found.loc[share, "mean"], found.loc[share, "sd"] = found.loc[share, "q50"], float("nan")
    return found[list(_STATISTICS)]


def variant_notes(fits: list[Fit]) -> list[str]:
    """Failures, divergences, and variants that do not have their version's sample."""
    people = {fit.study.name: fit.record.people for fit in fits if fit.sampled}
    notes = []
    for fit in fits:
        name = fit.study.name
        if fit.record.failure:
            notes.append(f"{name} failed, and has no estimates.")
            continue
        notes += [f"{name}: {note}" for note in divergence_note(fit.record)]
        lost = people.get(name.rsplit("-", 1)[0], 0) - people[name]
        if lost > 0 and name.endswith("switch_row"):
            notes.append(
                f"Task H is 0 for {lost} of the people, which no switching row can be. The data "
                f"speak against the reading of {name}, whose fit leaves them out."
            )
        elif lost > 0:
            notes.append(f"{name} lacks {lost} of its baseline's people.")
    return notes


def sensitivity_table(fits: list[Fit]) -> Table:
    """Every example's effects under every variant."""
    frame = sensitivity_frame(fits)
    columns = {"example": "Example", "variant": "Variant", "term": "Term"} | _STATISTICS
    columns |= {"shift": "Shift"}
    units = "Rows are marginal effects, except for the ordered logit (trust_scale): coefficients."
    if len(examples := set(frame["example"])) == 1:
        units = f"Rows are {'coefficients' if 'trust_scale' in examples else 'marginal effects'}."
    return Table(
        frame[[*columns, "baseline", "study", "people", "status"]],
        "Sensitivity of the reported effects",
        [
            "Each variant alters a baseline, which is the chapter's code or the "
            "corrected study. Shift is the change in the mean, in the baseline's posterior SDs. "
            f"P(>0) is the probability of being positive. {units}",
            *variant_notes(fits),
        ],
        simulated=any(fit.study.simulated for fit in fits),
        columns=columns,
        digits={"shift": 2, "p_positive": 3},
    )


def degree_table(fits: list[Fit]) -> Table:
    """The third example with a dummy for each degree."""
    parts = [pd.DataFrame(columns=["outcome", "term"])]
    for fit in fits:
        if not fit.record.failure:
            summary = fit.estimates
            level = summary["level"].where(summary["category"].isna())
            binary = fit.study.family == "logit"
            outcome = "Pr(trusts)" if binary else "Expected score"
            parts.append(summary.assign(term="Degree " + level, outcome=outcome)[level.notna()])
    columns = {"outcome": "Effect on", "term": "Term"} | INTERVAL
    return Table(
        pd.concat(parts).reindex(columns=list(columns)),
        "Marginal effect of each degree on trust, against the lowest",
        ["Degrees are numbered as in the codebook of data/README.md.", *variant_notes(fits)],
        simulated=any(fit.study.simulated for fit in fits),
        columns=columns,
    )
