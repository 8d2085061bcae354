"""The report's answer to whether the measurement carries the result."""

from collections.abc import Iterator

import pandas as pd

from prefreg.checks.assessment import Assessment, Resolution
from prefreg.checks.judgement import headline
from prefreg.reporting.fitted import Fit
from prefreg.reporting.forest_lines import shortcut_estimates
from prefreg.reporting.report.blocks import Block, Callout, Forest, Tone
from prefreg.reporting.table import Table

_TONES: dict[bool | None, Tone] = {True: "good", False: "warn", None: "plain"}
_COLUMNS = {
    "term": "Preference",
    "measure": "Measure",
    "open_share": "Open-ended (%)",
    "resolved_share": "Variance resolved (%)",
    "reliability": "Reliability",
    "careless": "Careless (%)",
    "moved_rms": "Moved by the outcome, RMS",
    "moved_q95": "95th percentile",
}
_PERCENTAGES = ["open_share", "resolved_share", "careless"]
_RESOLVED = "Variance resolved says how fine the intervals are, and nothing about noise."


def finding(assessment: Assessment) -> Callout:
    return Callout(headline(assessment), assessment.verdict, _TONES[assessment.well_measured])


def _rows(each: Resolution) -> Iterator[dict[str, object]]:
    if not each.measures:  # format 1
        yield each.model_dump()
    for measure in each.measures:
        yield measure.model_dump() | {
            "term": each.term,
            "measure": measure.name,
            "reliability": measure.reliability and measure.reliability.median,
            "careless": sum(share.mean for share in measure.careless.values()) or None,
        }


def _measures_table(assessment: Assessment, simulated: bool) -> Table:
    frame = pd.DataFrame(row for each in assessment.preferences for row in _rows(each))
    frame = frame.reindex(columns=list(_COLUMNS)).astype(dict.fromkeys(list(_COLUMNS)[2:], float))
    frame[_PERCENTAGES] *= 100
    shown = {key: heading for key, heading in _COLUMNS.items() if frame[key].notna().any()}
    digits = dict.fromkeys(_COLUMNS, 2) | dict.fromkeys(_PERCENTAGES, 1)
    return Table(frame, "The measures", [_RESOLVED], simulated, shown, digits)


def evidence(assessment: Assessment, fit: Fit) -> list[Block]:
    simulated = fit.study.simulated
    blocks: list[Block] = []
    if assessment.preferences:
        blocks.append(_measures_table(assessment, simulated))
    if estimates := shortcut_estimates(fit):
        caption = "Marginal effects from the joint model and from the usual shortcuts."
        notes = [comparison.note for comparison in assessment.comparisons if comparison.note]
        blocks.append(Forest(estimates, " ".join([caption, *notes]), simulated))
    blocks += [
        f"The comparison “{comparison.method}” has no estimates. {comparison.failure}"
        for comparison in assessment.comparisons
        if comparison.failure
    ]
    if assessment.prior_sensitivity:
        rows = [
            (fit.label(term), value, term in assessment.prior_sensitive)
            for term, value in assessment.prior_sensitivity.items()
        ]
        frame = pd.DataFrame(rows, columns=["Effect", "Sensitivity", "Depends on the prior"])
        note = "How much each posterior changes when the prior is raised to a power near 1."
        blocks.append(Table(frame, "Prior sensitivity", [note], simulated, digits=3))
    return blocks
