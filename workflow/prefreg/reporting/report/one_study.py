"""The report's section on one study."""

from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.failures import failure_of
from prefreg.reporting.fitted import Fit
from prefreg.reporting.head_counts import interval_label
from prefreg.reporting.privacy import shareable
from prefreg.reporting.reliability import with_measurement
from prefreg.reporting.report.blocks import Bar, Bars, Block, Callout, Details, ReportSection
from prefreg.reporting.report.evidence import evidence, finding
from prefreg.reporting.study_tables import effects_table, posterior_table
from prefreg.reporting.table import Table, format_number


def study_section(fit: Fit) -> ReportSection:
    study = fit.study
    if not fit.sampled:
        reason = shareable(fit.record.failure or "")
        return ReportSection(study.name, [Callout("The study was not fitted", reason, "bad")])
    title = [study.title] if study.title and study.title != study.name else []
    family = f" ({study.family.replace('_', ' ')})" if study.family else ""
    blocks: list[Block] = [*title, f"Model: {study.formula}{family}"]
    if failure := fit.record.failure:
        blocks.append(Callout("The fit failed, so it has no estimates", shareable(failure), "bad"))
        if fit.assessment and fit.assessment.well_measured is False:
            blocks.append(finding(fit.assessment))
    else:
        blocks += _estimates(fit)
    priors = fit.table("priors").rename(columns=str.capitalize)
    blocks += [
        _sample(fit),
        Details("Intervals and head counts", _intervals(fit)),
        Details("Priors", [Table(priors, simulated=study.simulated)]),
        Details("Diagnostics and predictive check", [_diagnostics(fit), *_predictive(fit)]),
    ]
    return ReportSection(study.name, [b for b in blocks if not isinstance(b, Details) or b.blocks])


def _estimates(fit: Fit) -> list[Block]:
    simulated, estimates = fit.study.simulated, fit.estimates
    caption = (
        f"Average marginal effects on {fit.effect_on} of “{fit.wording.variable(fit.outcome)}”"
    )
    effects = effects_table(fit.posterior, caption, simulated, fit.label)
    blocks: list[Block] = [with_measurement(effects, fit.assessment)] if len(effects.frame) else []
    if fit.assessment:
        blocks.append(finding(fit.assessment))
        blocks.append(Details("Evidence on the measurement", evidence(fit.assessment, fit)))
    elif reason := failure_of(fit.folder / "measurement.json"):
        blocks.append(Callout("The measurement was not checked", shareable(reason), "bad"))
    categories = estimates[estimates["category"].notna()]
    coefficients = estimates[estimates["kind"] == "coefficient"]
    parameters = estimates[estimates["kind"] == "parameter"]
    for summary, rows, label in [
        ("Effects on each category's probability", categories, fit.label),
        ("Coefficients", coefficients, fit.wording.term),
        ("Population and other parameters", parameters, fit.wording.parameter),
    ]:
        if len(rows):
            table = posterior_table(rows, "Term", "", fit.record.outcome_notes, simulated)
            worded = table.frame.assign(term=rows["term"].map(label))
            blocks.append(Details(summary, [replace(table, frame=worded)]))
    return blocks


def _sample(fit: Fit) -> Details:
    flow = fit.table("flow")
    columns = {"step": "Step", "dropped": "Rows lost", "remaining": "Rows", "people": "People"}
    table = Table(
        flow.assign(step=flow["step"].map(shareable)),
        "From the data file to the sample",
        simulated=fit.study.simulated,
        columns=columns,
        digits=0,
    )
    summary = f"Sample flow: {fit.record.n:,} rows kept, {flow['dropped'].sum():,.0f} lost"
    return Details(summary, [table, *map(shareable, fit.study.notes)])


def _intervals(fit: Fit) -> list[Block]:
    blocks: list[Block] = []
    for name, rows in fit.head_counts.items():
        bars = [
            Bar(
                interval_label(lower, upper),
                people,
                f"{people:,}",
                marked=mark,
                detail=f"({choice})",
            )
            for choice, lower, upper, people, mark in rows.to_numpy()
        ]
        caption = (
            f"People in each interval of {name}, with their choice in brackets. "
            "Hatched intervals are open-ended, or only capped."
        )
        blocks.append(Bars(bars, caption, fit.study.simulated))
    return blocks


def _diagnostics(fit: Fit) -> Table:
    record = fit.record
    error = record.quadrature_error
    values = {
        "Method": record.method,
        "Chains": record.chains,
        "Draws kept": record.draws and f"{record.draws:,}",
        "Least bulk ESS": record.min_ess_bulk and f"{record.min_ess_bulk:,.0f}",
        "Largest R-hat": record.max_rhat and format_number(record.max_rhat),
        "Divergences": record.divergences,
        "Leapfrog steps a draw": record.leapfrogs_per_draw and f"{record.leapfrogs_per_draw:.1f}",
        "Quadrature error in the log density": error and f"{error:.1e}",
        "Attempts": record.attempts,
    }
    rows = [(name, str(value)) for name, value in values.items() if value is not None]
    frame = pd.DataFrame(rows, columns=["Sampler", "Value"])
    return Table(frame, simulated=fit.study.simulated, figures=["Value"])


def _predictive(fit: Fit) -> list[Block]:
    if (check := fit.posterior.predictive) is None:
        return []
    lower, upper = np.quantile(check.replicated, [0.025, 0.975], axis=0)
    bars = [
        Bar(label, share, f"{share:.1%}", (low, high), marked=not low <= share <= high)
        for label, share, low, high in zip(check.labels, check.observed, lower, upper, strict=True)
    ]
    missed = sum(bar.marked for bar in bars)
    caption = (
        f"Posterior predictive check of the outcome. Bars are the observed shares, and lines "
        f"hold 95% of the model's replications. Shares outside their line: {missed} of {len(bars)}"
        f"{', hatched' if missed else ''}."
    )
    return [Bars(bars, caption, fit.study.simulated)]
