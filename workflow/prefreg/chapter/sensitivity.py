"""What each erratum, and each alternative reading, does to each reported effect.

A variant is named <example>-<version>-<change>, and is compared with <example>-<version>.
"""

import pandas as pd

from prefreg.chapter.layouts import INTERVAL, LAYOUT_OF, arrange
from prefreg.reporting.fitted import Fit
from prefreg.reporting.study_tables import divergence_note
from prefreg.reporting.table import Table

_EFFECTS = {example: layout.rows for example, layout in LAYOUT_OF.items()} | {
    "competition": {"Female": "mfx:female", "r": "mfx:r"}
}


def sensitivity_frame(fits: list[Fit]) -> pd.DataFrame:
    """A row for each fit and effect, with each version ahead of its variants."""
    by_name = {fit.study.name: fit for fit in fits}
    parts = []
    for name in sorted(by_name, key=lambda n: (n.split("-")[0], "-corrected" in n, n)):
        example, version, *change = name.split("-")
        fit, base = by_name[name], by_name[f"{example}-{version}"]
        effects, base_effects = _effects(fit, example), _effects(base, example)
        part = effects.reset_index().assign(
            study=name,
            example=example,
            variant=fit.study.title if change else version.capitalize(),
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
        return pd.DataFrame(float("nan"), pd.Index(list(rows), name="term"), list(INTERVAL))
    return arrange(fit.estimates, rows).set_index("term")[list(INTERVAL)]


def fit_notes(fits: list[Fit]) -> list[str]:
    """Failures, divergences, and variants that do not have their version's sample."""
    people = {fit.study.name: fit.record.people for fit in fits}
    notes = []
    for fit in fits:
        name = fit.study.name
        if fit.record.failure:
            notes.append(f"{name} failed, and has no estimates.")
        else:
            notes += [f"{name}: {note}" for note in divergence_note(fit.record)]
        lost = people.get(name.rsplit("-", 1)[0], 0) - people[name]
        if lost > 0 and name.endswith("switch_row"):
            notes.append(
                f"Task H is 0 for {lost} of the people, which no switching row can be. The data "
                f"speak against the reading of {name}, whose fit leaves them out."
            )
    return notes


def sensitivity_table(fits: list[Fit]) -> Table:
    """Every example's effects under every variant."""
    frame = sensitivity_frame(fits)
    columns = {"example": "Example", "variant": "Variant", "term": "Term"} | INTERVAL
    columns |= {"shift": "Shift"}
    return Table(
        frame[[*columns, "study", "people", "status"]],
        "Sensitivity of the reported effects",
        [
            "Numbers in the variants' names are those of docs/errata.md. Shift is the change in "
            "the mean from the published or corrected fit above, in that fit's posterior SDs. "
            "Rows of trust_scale are coefficients, and the others marginal effects.",
            *fit_notes(fits),
        ],
        simulated=any(fit.study.simulated for fit in fits),
        columns=columns,
        digits={"shift": 2},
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
        ["Degrees are numbered as in the codebook of data/README.md.", *fit_notes(fits)],
        simulated=any(fit.study.simulated for fit in fits),
        columns=columns,
    )
