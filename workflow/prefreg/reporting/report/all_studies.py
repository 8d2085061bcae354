"""The report's sections on all the studies together."""

from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from prefreg.failures import failure_of
from prefreg.reporting.comparison import loo_view
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.fitted import Fit
from prefreg.reporting.privacy import shareable
from prefreg.reporting.regression_table import side_by_side
from prefreg.reporting.report.blocks import Block, Callout, Details, ReportSection
from prefreg.reporting.table import Table

_MEASURED = {True: "yes", False: "no", None: "unknown"}


def overview_section(fits: Sequence[Fit]) -> ReportSection:
    rows = [
        {
            "Study": fit.study.name,
            "Diagnostics": _diagnostics(fit),
            "Well measured": _MEASURED[fit.assessment.well_measured if fit.assessment else None],
            "People": fit.record.people if fit.sampled else None,
            "Least ESS": fit.record.min_ess_bulk,
            "Largest R-hat": fit.record.max_rhat,
            "Divergences": fit.record.divergences,
        }
        for fit in fits
    ]
    digits = {"People": 0, "Least ESS": 0, "Largest R-hat": 3, "Divergences": 0}
    frame = pd.DataFrame(rows).astype(dict.fromkeys(digits, float))
    return ReportSection(
        "Studies at a glance", [Table(frame, simulated=_simulated(fits), digits=digits)]
    )


def comparison_section(fits: Sequence[Fit], loo: Path | None) -> ReportSection:
    blocks: list[Block] = [
        side_by_side(fits, panels=["effects", "contrasts"], below="interval"),
        Details(
            "Coefficients and parameters",
            [side_by_side(fits, panels=["coefficients", "population", "other"], below="interval")],
        ),
    ]
    if loo and (reason := failure_of(loo)):
        blocks.append(Callout("Leave-one-out was not checked", shareable(reason), "bad"))
    elif loo:
        blocks.append(loo_view(read_csv(loo, text=["study", "best"]), _simulated(fits)))
    return ReportSection("Comparison", blocks)


def reproduction_section(fits: Sequence[Fit]) -> ReportSection:
    runs = pd.DataFrame(
        [(f.study.name, f.record.seed, f.record.cpu_s, f.record.wall_s) for f in fits],
        columns=["Study", "Seed", "CPU seconds", "Wall seconds"],
    ).dropna(axis="columns", how="all")
    total = f"These fits took {runs['CPU seconds'].sum():,.1f} CPU seconds, without compiling."
    versions = dict.fromkeys(pair for fit in fits for pair in fit.record.versions.items())
    inputs = pd.DataFrame(
        [
            (fit.study.name, Path(name).name, digest[:16])
            for fit in fits
            for name, digest in fit.record.inputs.items()
        ],
        columns=["Study", "File", "Start of its SHA-256"],
    )
    blocks: list[Block] = [
        Table(runs, notes=[total], simulated=_simulated(fits), digits=1),
        "Made with " + ", ".join(f"{name} {version}" for name, version in versions) + ".",
    ]
    if len(inputs):
        blocks.append(Details("Input files", [Table(inputs)]))
    return ReportSection("Seeds, run times and versions", blocks)


def _diagnostics(fit: Fit) -> str:
    return "not fitted" if not fit.sampled else "failed" if fit.record.failure else "passed"


def _simulated(fits: Sequence[Fit]) -> bool:
    return any(fit.study.simulated for fit in fits)
