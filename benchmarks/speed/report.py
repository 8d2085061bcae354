"""The results as Markdown tables."""

import math
from dataclasses import replace
from typing import Any

import pandas as pd

from prefreg.reporting.table import Table
from prefreg.reporting.table_files import as_markdown

from .jobs import EVERY, Job
from .results import Results
from .targets import targets

_TOOLS = {
    "fit": "prefreg.fit",
    "run": "prefreg run",
    "help": "prefreg --help",
    "check": "prefreg check",
}
_SPEED_NOTES = [
    "Least bulk ESS for each CPU second, with warm-up and without compiling.",
    "prefreg and the listings compute marginal effects, and count their cost and their ESS.",
    "nutpie computes none, and counts its coefficients alone.",
    "prefreg's time covers all its attempts, and nutpie's only its last.",
    "The gap is the largest difference between prefreg's and nutpie's posterior means, in Monte "
    "Carlo standard errors; up to about 3 is chance.",
]
_PROCESS_NOTES = [
    "Wall time, CPU time and memory are the whole process's, with its children and imports.",
    "nutpie's include compiling its model; the Stan programs were already compiled.",
    "prefreg.fit and nutpie have one core.",
]


def report(results: Results) -> str:
    measured = sorted(
        (job for job in EVERY if results.status(job)), key=lambda job: (job.case, job.people or 0)
    )
    speeds = [_speed_row(results, job) for job in measured if job.tool == "fit"]
    processes = [_process_row(results, job) for job in measured]
    bounds = [
        {
            "Target": target.what,
            "Measured": _number(target.measured),
            "Bound": f"{'≥' if target.at_least else '≤'} {_number(target.bound) or '?'}",
            "Verdict": target.verdict(results),
        }
        for target in targets(results)
    ]
    tables = [
        _markdown(bounds, "Targets", [f"Seed {results.seed}."]),
        _markdown([row for row in speeds if row["prefreg"]], "ESS per CPU second", _SPEED_NOTES),
        _markdown(processes, "Every measurement", _PROCESS_NOTES),
    ]
    return "\n".join(filter(None, tables))


def _speed_row(results: Results, ours: Job) -> dict[str, str]:
    nutpie, listing = replace(ours, tool="nutpie"), replace(ours, tool="listing")
    return {
        "Study": ours.title,
        "prefreg": _number(results.speed(ours)),
        "nutpie": _number(results.speed(nutpie)),
        "Listing": _number(results.speed(listing)),
        "Gap": _number(results.disagreement(ours, nutpie)),
    }


def _process_row(results: Results, job: Job) -> dict[str, str]:
    columns = {"Wall s": "wall_s", "CPU s": "cpu_s", "Peak MB": "peak_mb"}
    columns |= {"Fit CPU s": "fit_cpu_s", "ESS": "ess"}
    remarks = [] if results.status(job) == "ok" else [str(results.status(job))]
    if (divergences := results.get(job, "divergences")) > 0:
        remarks.append(f"{divergences:.0f} divergent")
    if (rhat := results.get(job, "rhat")) > 1.01:
        remarks.append(f"R-hat {rhat:.2f}")
    if (attempts := results.get(job, "attempts")) > 1:
        remarks.append(f"{attempts:.0f} attempts")
    tool = "prefreg" if job == Job("compile", "fit") else _TOOLS.get(job.tool, job.tool)
    return {
        "Study": job.title,
        "Tool": tool,
        **{heading: _number(results.get(job, column)) for heading, column in columns.items()},
        "Remarks": ", ".join(remarks),
    }


def _number(value: float) -> str:
    return "" if math.isnan(value) else f"{value:,.{(value < 100) + (value < 1)}f}"


def _markdown(rows: list[dict[str, Any]], caption: str, notes: list[str]) -> str:
    frame = pd.DataFrame(rows)
    figures = [
        name for name in frame if name not in ("Target", "Verdict", "Study", "Tool", "Remarks")
    ]
    return as_markdown(Table(frame, caption, notes, figures=figures)) if rows else ""
