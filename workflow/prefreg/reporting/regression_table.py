"""A paper's regression table: a column for each study, and a panel for each kind of quantity."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from prefreg.inference.summary import require_draws
from prefreg.model.estimand import ONE_SD
from prefreg.reporting.fitted import Fit
from prefreg.reporting.quantities import (
    Row,
    first_of,
    quantities_of,
    rows_of,
    shared_keys,
    wordings,
)
from prefreg.reporting.reliability import as_recorded
from prefreg.reporting.study_tables import divergence_note, population_notes, ratio_notes
from prefreg.reporting.table import Table, decimals_for, format_number
from prefreg.reporting.table_foot import foot_rows, headings
from prefreg.study.presentation import Panel, TableKeys

PANELS: dict[Panel, str] = {
    "coefficients": "Coefficients",
    "effects": "Average marginal effects",
    "contrasts": "Contrasts",
    "population": "Population of preferences",
    "other": "Other parameters",
}
_APART: list[Panel] = ["population", "other"]  # so that several studies' table fits a page
_STATISTICS = ["mean", "sd", "q2.5", "q97.5"]
_BELOW = {
    "sd": "Posterior means, with posterior standard deviations in parentheses.",
    "interval": "Posterior means, with 95% credible intervals in brackets.",
}
_REPEATS_NOTE = "An effect that equals its coefficient is not repeated."
_SD_NOTE = "One SD is that of the preference's population, given its covariates."


def side_by_side(fits: Sequence[Fit], **changes: Any) -> Table:
    """The studies that passed their diagnostics. `changes` replace keys of their `table`."""
    keys = shared_keys(fits, **changes)
    passed = [fit for fit in fits if not fit.record.failure]
    panels = keys.panels or [panel for panel in PANELS if len(fits) == 1 or panel not in _APART]
    words = wordings(passed)
    quantities = list(map(quantities_of, passed, words))
    found = {panel: rows_of(quantities, panel, keys) for panel in panels}
    notes = [_BELOW[keys.below or "sd"]]
    if "effects" in found and "coefficients" in found:
        kept = [row for row in found["effects"] if not _repeats(row)]
        notes += [_REPEATS_NOTE] * (0 < len(kept) < len(found["effects"]))
        found["effects"] = kept
    if "population" in found:
        found["population"] = [row for row in found["population"] if not _repeats(row)]
    found = {panel: rows for panel, rows in found.items() if rows}

    lines: list[list[str]] = []
    titles = []
    for letter, (panel, rows) in zip("ABCDE", found.items(), strict=False):
        titles.append(len(lines))
        lines.append([f"{letter}. " * (len(found) > 1) + PANELS[panel], *[""] * len(passed)])
        lines += [line for row in rows for line in _lines(row, keys)]
    notes += _reading_notes(passed, found) + _study_notes(fits) + keys.notes
    columns = [str(number) for number in range(1 + len(passed))]
    return Table(
        pd.DataFrame(lines + foot_rows(passed, words, quantities, keys.fold), columns=columns),
        keys.caption or _caption(passed),
        notes,
        any(fit.study.simulated for fit in fits),
        columns=dict(zip(columns, ["", *headings(passed)], strict=True)),
        figures=columns[1:],
        tidy=_tidy(passed),
        numbered=len(fits) > 1,
        panels=titles,
        foot=len(lines),
    )


def population_table(fits: Sequence[Fit]) -> Table:
    """The panels that the table of several studies leaves out."""
    table = side_by_side(fits, panels=_APART, rows=[], caption="Preferences and other parameters")
    assert table.tidy is not None
    return replace(table, tidy=table.tidy[table.tidy["kind"].isin(["parameter", "sample"])])


def estimates_table(fit: Fit, **changes: Any) -> Table:
    """One study's table, whose CSV file has a row for each quantity."""
    require_draws(fit.posterior)
    estimates = fit.estimates
    if said := fit.record.outcome_notes:  # a CSV file has no place for notes but a column
        estimates = estimates.assign(note=" ".join(said))
    own = {"caption": fit.study.title or fit.study.name}
    table = side_by_side([fit], **own | changes)
    return replace(table, columns={"0": "", "1": "Estimate"}, tidy=estimates)


def _repeats(row: Row) -> bool:
    return all(each.repeats for each in row if each)


def _caption(fits: Sequence[Fit]) -> str:
    words = wordings(fits)
    outcomes = dict.fromkeys(w.variable(fit.outcome) for fit, w in zip(fits, words, strict=True))
    return "Regression estimates" + (f": {', '.join(outcomes)}" if len(outcomes) == 1 else "")


def _lines(row: Row, keys: TableKeys) -> list[list[str]]:
    spreads = [(each.upper - each.lower) / 4 for each in row if each]
    size = min(filter(None, spreads), default=first_of(row).estimate)
    places = decimals_for(size) if keys.digits is None else keys.digits
    above, below = [first_of(row).label], [""]
    for each in row:
        above.append(format_number(each.estimate, places) if each else "")
        if each is None:
            below.append("")
        elif keys.below == "interval" or np.isnan(each.sd):
            ends = (format_number(end, places) for end in (each.lower, each.upper))
            below.append(f"[{', '.join(ends)}]")
        else:
            below.append(f"({format_number(each.sd, places)})")
    return [above, below]


def _reading_notes(fits: Sequence[Fit], found: dict[Panel, list[Row]]) -> list[str]:
    names = {first_of(row).name for rows in found.values() for row in rows}
    if not fits:
        return []
    shown = pd.concat(fit.estimates[fit.estimates["term"].isin(names)] for fit in fits)
    targets = {fit.effect_on for fit in fits}
    target = targets.pop() if len(targets) == 1 else "the expected outcome"
    notes = [f"Effects are on {target}, averaged over the observations."] * ("effects" in found)
    notes += [_SD_NOTE] * bool(shown["change"].eq(ONE_SD).any()) + ratio_notes(shown)
    return notes + population_notes(names)


def _study_notes(fits: Sequence[Fit]) -> list[str]:
    """Each note once, with its columns unless it holds for all."""
    passed = [fit for fit in fits if not fit.record.failure]
    columns: dict[str, list[str]] = {}
    for number, (fit, wording) in enumerate(zip(passed, wordings(passed), strict=True), 1):
        notes = [*fit.record.outcome_notes, *divergence_note(fit.record)]
        if (label := wording.variable(fit.outcome)) != fit.outcome:
            named = re.compile(rf"(?:(?<=that )|(?<=Categories of )){re.escape(fit.outcome)}\b")
            notes = [f"“{label}”".join(named.split(note, maxsplit=1)) for note in notes]
        if unknown := [wording.variable(name) for name in fit.sample.as_recorded]:
            notes.append(f"Estimates are for {as_recorded(unknown)}, with no allowance for noise.")
        for note in notes:
            columns.setdefault(note, []).append(f"({number})")
    return [
        *(f"{', '.join(of)}: " * (len(of) < len(passed)) + note for note, of in columns.items()),
        *(f"{fit.study.name}: left out, as its fit failed." for fit in fits if fit.record.failure),
    ]


def _tidy(fits: Sequence[Fit]) -> pd.DataFrame:
    """Every quantity under its own name, whatever the layout, for programs to read."""
    found: dict[tuple[str, str, str], list[Any]] = {}

    def add(key: tuple[str, str, str], column: int, value: object) -> None:
        found.setdefault(key, [None] * len(fits))[column] = value

    for column, fit in enumerate(fits):
        rows = fit.estimates[fit.estimates["category"].isna() & fit.estimates["gap"].ne("share")]
        for row in rows.to_dict("records"):
            for statistic in ["q50", "q2.5", "q97.5"] if row["kind"] == "ratio" else _STATISTICS:
                add((row["kind"], row["term"], statistic), column, row[statistic])
        counts = {"people": fit.record.people, "observations": fit.record.n}
        for name, count in (
            counts | {f"groups({k})": n for k, n in fit.sample.groups.items()}
        ).items():
            add(("sample", name, "count"), column, count)
    kinds = ["coefficient", "effect", "parameter", "contrast", "ratio", "sample"]
    lines = [[*key, *found[key]] for key in sorted(found, key=lambda key: kinds.index(key[0]))]
    lines += [["note", note, fit.study.name] for fit in fits for note in fit.record.outcome_notes]
    names = [f"({number}) {fit.study.name}" for number, fit in enumerate(fits, 1)]
    return pd.DataFrame(lines, columns=["kind", "term", "statistic", *names])
