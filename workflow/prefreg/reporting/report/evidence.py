"""The report's answer to whether the measurement carries the result."""

import pandas as pd

from prefreg.checks.assessment import Assessment
from prefreg.reporting.fitted import Fit
from prefreg.reporting.forest_lines import shortcut_estimates
from prefreg.reporting.report.blocks import Block, Callout, Forest, Tone
from prefreg.reporting.table import Table

_TONES: dict[bool | None, Tone] = {True: "good", False: "warn", None: "plain"}
_FINDINGS = {True: "Well measured", False: "Not well measured", None: "Measurement not judged"}
_RESOLUTION = {
    "term": "Preference",
    "open_share": "Open-ended (%)",
    "resolved_share": "Variance resolved (%)",
    "moved_rms": "Moved, RMS",
    "moved_q95": "Moved, 95th percentile",
}
_MOVED = (
    "Moved is how far the outcome shifts a person's estimated preference from a fit that ignores "
    "the outcome, in population standard deviations. RMS is the root mean square over people."
)


def finding(assessment: Assessment) -> Callout:
    title = _FINDINGS[assessment.well_measured]
    if assessment.well_measured is False and len(assessment.preferences) > 1:
        title = "Not every preference is well measured"
    return Callout(title, assessment.verdict, _TONES[assessment.well_measured])


def evidence(assessment: Assessment, fit: Fit) -> list[Block]:
    simulated = fit.study.simulated
    blocks: list[Block] = []
    if assessment.preferences:
        frame = pd.DataFrame([row.model_dump() for row in assessment.preferences])
        frame = frame.astype(dict.fromkeys(list(_RESOLUTION)[1:], float))
        shares = ["open_share", "resolved_share"]
        frame[shares] *= 100
        digits = dict.fromkeys(_RESOLUTION, 2) | dict.fromkeys(shares, 1)
        blocks.append(
            Table(frame, "What the task resolves", [_MOVED], simulated, _RESOLUTION, digits)
        )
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
