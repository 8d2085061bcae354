"""Tables 9.1 to 9.4 as the chapter lays them out, their corrected twins, and the two together."""

from dataclasses import replace
from pathlib import Path

import pandas as pd

from prefreg.chapter.additions import ADDITIONS
from prefreg.chapter.catalogue import SENSITIVITY_TABLES, TABLES
from prefreg.chapter.errata import cite
from prefreg.chapter.layouts import INTERVAL, LAYOUTS, LOG_DENSITY, PREFERENCE_EFFECTS, arrange
from prefreg.chapter.sensitivity import degree_table, sensitivity_table
from prefreg.inference.summary import require_draws, summarise
from prefreg.reporting import table_files
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.study_tables import divergence_note
from prefreg.reporting.table import Table


def write_table(name: str, results: Path, stem: Path) -> None:
    """Write one table of the catalogue as stem.csv, stem.md and stem.tex."""
    fits = [load_fit(results / "fits" / study) for study in (TABLES | SENSITIVITY_TABLES)[name]]
    table_files.write_table(_build(name, fits), stem)


def _build(name: str, fits: list[Fit]) -> Table:
    if name in SENSITIVITY_TABLES:
        return sensitivity_table(fits) if name == "sensitivity" else degree_table(fits)
    if name in ADDITIONS:
        return ADDITIONS[name](fits[0])
    if name.endswith("_side_by_side"):
        return side_by_side_table(name.removesuffix("_side_by_side"), *fits)
    exhibit = name.removesuffix("_corrected")
    table = _printed_table(exhibit, fits[0]) if exhibit in LAYOUTS else _probabilities(fits[0])
    errata = cite(LAYOUTS.get(exhibit, LAYOUTS["table_9_2"]).errata)
    if name == exhibit:
        version = "as published"
        note = f"Keeps the chapter's {errata} (docs/errata.md); {name}_corrected does not."
    else:
        version = "corrected"
        note = f"Without the chapter's {errata} (docs/errata.md); compare {exhibit}."
    return replace(
        table,
        caption=table.caption.replace(":", f", {version}:", 1),
        notes=[note, *table.notes, *divergence_note(fits[0].record)],
        simulated=fits[0].study.simulated,
    )


def _printed_table(name: str, fit: Fit) -> Table:
    require_draws(fit.posterior)
    layout, summary = LAYOUTS[name], read_csv(fit.folder / "summary.csv")
    notes = list(layout.notes)
    if LOG_DENSITY in layout.rows:
        log_density = {LOG_DENSITY: fit.posterior.sample_stats["lp"]}
        only = replace(fit.posterior, coefficients={}, effects={}, parameters=log_density)
        summary = pd.concat([summary, summarise(only)])
        notes.append("The SE, n_eff (bulk ESS), Rhat and lp__ describe our sampler.")
    frame = arrange(summary.rename(columns={"ess_bulk": "n_eff", "rhat": "Rhat"}), layout.rows)
    return Table(
        frame[["term", *layout.columns, "quantity"]],
        f"Table {layout.number}: {layout.subject}",
        notes,
        columns={"term": "Term"} | layout.columns,
        digits=layout.digits,
    )


def _probabilities(fit: Fit) -> Table:
    frame = arrange(fit.estimates, PREFERENCE_EFFECTS)
    return Table(
        frame[["term", "p_positive", "quantity"]],
        "Under Figure 9.1: Probability that each marginal effect on cooperation is positive",
        columns={"term": "Preference", "p_positive": "Probability positive"},
        digits=3,
    )


def side_by_side_table(name: str, published: Fit, corrected: Fit) -> Table:
    """A printed table's rows under both versions."""
    layout = LAYOUTS[name]
    versions = {"published": published, "corrected": corrected}
    frames = [
        arrange(fit.estimates, layout.rows)
        .set_index("term")[list(INTERVAL)]
        .add_prefix(f"{version}_")
        for version, fit in versions.items()
    ]
    columns = {"term": "Term"}
    for version in versions:
        columns |= {f"{version}_{column}": heading for column, heading in INTERVAL.items()}
        columns[f"{version}_mean"] = f"{version.capitalize()} mean"
    notes = [f"The two differ in {cite(layout.errata)} (docs/errata.md).", *layout.notes]
    for version, fit in versions.items():
        notes += [f"{version.capitalize()}: {note}" for note in divergence_note(fit.record)]
    return Table(
        frames[0].join(frames[1]).reset_index(),
        f"Table {layout.number}, published and corrected: {layout.subject}",
        notes,
        simulated=published.study.simulated or corrected.study.simulated,
        columns=columns,
        digits=layout.digits,
    )
