"""Tables 9.1 to 9.4 as the chapter lays them out, their corrected twins, and the two together."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import pandas as pd

from prefreg.chapter.additions import ADDITIONS
from prefreg.chapter.beside_printed import beside_printed
from prefreg.chapter.catalogue import EXAMPLES, SENSITIVITY_TABLES, TABLES
from prefreg.chapter.errata import cite
from prefreg.chapter.layouts import (
    INTERVAL,
    LAYOUT_OF,
    LAYOUTS,
    LOG_DENSITY,
    PREFERENCE_EFFECTS,
    TITLES,
    arrange,
)
from prefreg.chapter.sensitivity import degree_table, sensitivity_table
from prefreg.chapter.verdict import compare_exhibit, overall, standing
from prefreg.chapter.versions import Versions, table_rows
from prefreg.inference.summary import require_draws, summarise
from prefreg.reporting import table_files
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.study_tables import divergence_note
from prefreg.reporting.table import Table


def write_table(
    name: str, results: Path, stem: Path, load: Callable[[Path], Fit] = load_fit
) -> None:
    """Write one table of the catalogue as stem.csv, stem.md and stem.tex."""
    fits = [load(results / "fits" / study) for study in (TABLES | SENSITIVITY_TABLES)[name]]
    table_files.write_table(_build(name, fits), stem)


def _build(name: str, fits: list[Fit]) -> Table:
    if name in SENSITIVITY_TABLES:
        return sensitivity_table(fits) if name == "sensitivity" else degree_table(fits)
    if name in ADDITIONS:
        return ADDITIONS[name](fits[0])
    if (exhibit := name.removesuffix("_beside_printed")) != name:
        table = beside_printed(compare_exhibit(exhibit, fits[0]))
        layout_notes = LAYOUTS[exhibit].notes if exhibit in LAYOUTS else ()
        return replace(table, notes=[*table.notes, *layout_notes])
    if (exhibit := name.removesuffix("_side_by_side")) != name:
        return side_by_side_table(Versions(EXAMPLES[exhibit], *fits))
    return _one_version(name, fits[0])


def _one_version(name: str, fit: Fit) -> Table:
    require_draws(fit.posterior)
    exhibit = name.removesuffix("_corrected")
    table = _in_layout(exhibit, fit) if exhibit in LAYOUTS else _probabilities(fit)
    errata = cite(LAYOUTS.get(exhibit, LAYOUTS["table_9_2"]).errata)
    frame = table.frame
    if name == exhibit:
        lines = compare_exhibit(exhibit, fit)
        by_term = {term: overall(own) for term, own in lines.groupby("term")}
        frame = frame.assign(verdict=frame["term"].map(by_term))
        caption = f"{TITLES[exhibit]}, our refit of the chapter's code: {table.caption}. "
        caption += f"It {standing(lines)}."
        notes = [
            f"{name}_beside_printed has the printed numbers.",
            f"This keeps the chapter's {errata} (docs/errata.md); {name}_corrected does not.",
        ]
    else:
        example = EXAMPLES.get(exhibit, "cooperation")
        twin = fit.folder.with_name(f"{example}-published")
        caption = f"{TITLES[exhibit]}, corrected: {table.caption}"
        notes = [f"Without the chapter's {errata} (docs/errata.md); compare {exhibit}."]
        if (twin / "study.json").exists() and (twin / "fit.json").exists():
            notes += Versions(example, load_fit(twin), fit).sample_notes()
    notes += [*table.notes, *divergence_note(fit.record)]
    return replace(table, frame=frame, caption=caption, notes=notes, simulated=fit.study.simulated)


def _in_layout(name: str, fit: Fit) -> Table:
    layout, summary = LAYOUTS[name], fit.table("summary")
    notes = list(layout.notes)
    if LOG_DENSITY in layout.rows:
        log_density = {LOG_DENSITY: fit.posterior.sample_stats["lp"]}
        only = replace(fit.posterior, coefficients={}, effects={}, parameters=log_density)
        summary = pd.concat([summary, summarise(only)])
        notes.append("The SE, n_eff (bulk ESS), Rhat and lp__ describe our sampler.")
    frame = arrange(summary.rename(columns={"ess_bulk": "n_eff", "rhat": "Rhat"}), layout.rows)
    return Table(
        frame[["term", *layout.columns, "quantity"]],
        layout.subject,
        notes,
        columns={"term": "Term"} | layout.columns,
        digits=layout.digits,
    )


def _probabilities(fit: Fit) -> Table:
    frame = arrange(fit.estimates, PREFERENCE_EFFECTS)
    return Table(
        frame[["term", "p_positive", "quantity"]],
        "Probability that each marginal effect on cooperation is positive",
        columns={"term": "Preference", "p_positive": "Probability positive"},
        digits=3,
    )


def side_by_side_table(pair: Versions) -> Table:
    """A printed table's rows under the chapter's code, and corrected."""
    layout = LAYOUT_OF[pair.example]
    frames = {name: table_rows(fit, pair.example) for name, fit in pair.by_name.items()}
    code, corrected = (frame[list(INTERVAL)] for frame in frames.values())
    rows = [
        {"term": "" if position else term, "source": name, **frame.loc[term]}
        for term in code.index
        for position, (name, frame) in enumerate(frames.items())
        if term in frame.index
    ]
    notes = [f"Both are our fits, and they differ in {cite(layout.errata)} (docs/errata.md)."]
    notes += [*pair.sample_notes(), *layout.notes]
    for name, fit in pair.by_name.items():
        notes += [f"{name}: {note}" for note in divergence_note(fit.record)]
    return Table(
        pd.DataFrame(rows),
        f"Table {layout.number}, the chapter's code and corrected: {layout.subject}",
        notes,
        simulated=pair.code.study.simulated or pair.corrected.study.simulated,
        columns={"term": "Term", "source": "Version"} | INTERVAL,
        digits=layout.digits,
        tidy=code.add_prefix("published_").join(corrected.add_prefix("corrected_")).reset_index(),
    )
