"""Fits a study from Python, by the same steps as the workflow."""

import html
import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from prefreg.chapter.sources import MARKER
from prefreg.checks.assess import assess, refit_with_noise
from prefreg.checks.assessment import Assessment, NoisyRefit
from prefreg.data.intervals import interval_table
from prefreg.data.sample import Sample
from prefreg.data.selection import build_sample
from prefreg.errors import FitError, InputError
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.summary import describe, describe_draws, summarise
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.model.estimand import Estimand
from prefreg.model.prior_table import prior_table
from prefreg.model.problem import Problem
from prefreg.reporting.contrasts import check_contrasts, with_contrasts
from prefreg.reporting.fitted import Fit, UnsavedFit
from prefreg.reporting.records import FitRecord, StudyRecord
from prefreg.reporting.regression_table import estimates_table, side_by_side
from prefreg.reporting.reliability import beside_noise
from prefreg.reporting.sample_record import describe_sample
from prefreg.reporting.store import to_datatree
from prefreg.reporting.study_tables import effects_table, posterior_table
from prefreg.reporting.table import Table, one_line, without_mathematics
from prefreg.reporting.table_files import write_paper_table
from prefreg.study.load import load_study, study_from, validated
from prefreg.study.presentation import TableKeys
from prefreg.study.schema import Study

if TYPE_CHECKING:
    from xarray import DataTree

    from prefreg.reporting.chart import Chart


class FailedFitError(FitError):
    """A FitError that carries the fit's `diagnostics`."""

    diagnostics: Diagnostics


def fit(
    study: str | os.PathLike[str] | Mapping[str, Any],
    data: pd.DataFrame | None = None,
    rounds: pd.DataFrame | None = None,
    *,
    decisions: pd.DataFrame | None = None,
    cores: int | None = None,
) -> "Result":
    """Fit a study, given as a study file or as a mapping with the same keys.

    `data`, `rounds` and `decisions` replace the study's files. `cores` limits how many chains run
    at once, which changes no number. Raises InputError before sampling if something is wrong
    with the input, and FitError, with `diagnostics`, if the fit cannot be trusted.
    """
    if not isinstance(study, str | os.PathLike | Mapping):
        raise InputError("The first argument is the study: a study file's path, or a mapping.")
    checked = study_from(study) if isinstance(study, Mapping) else load_study(os.fspath(study))
    sample = build_sample(checked, data, rounds, decisions)
    problem = build_problem(checked, sample)
    check_contrasts(checked.contrasts, problem)
    parallel = max(1, min(cores or os.cpu_count() or 1, checked.sampling.chains))
    posterior = fit_problem(problem, checked.sampling, parallel)
    if posterior.diagnostics.failure:
        error = FailedFitError(posterior.diagnostics.failure)
        error.diagnostics = posterior.diagnostics
        raise error
    # A DataFrame comes with no folder that could mark it.
    files = checked.data_files() if data is None else []
    simulated = any(file.with_name(MARKER).exists() for file in files)
    posterior = with_contrasts(posterior, checked.contrasts)
    return Result(checked, sample, problem, posterior, parallel, simulated)


def table(results: "Results", labels: Mapping[str, str] | None = None, **keys: Any) -> Table:
    """A regression table with a column for each result. A mapping's keys are the headings.

    `labels` adds to the studies' own, and `keys` replace those of their `table`.
    """
    fits = _fits(results, labels)
    if len(fits) == 1 and not isinstance(results, Mapping):
        return estimates_table(fits[0], **_table_keys(keys))
    return side_by_side(fits, **_table_keys(keys))


def coefficient_plot(
    results: "Results", labels: Mapping[str, str] | None = None, **keys: Any
) -> "Chart":
    """The results' effects on one axis. The arguments are those of `table`."""
    from prefreg.reporting import coefficient_plot  # matplotlib is slow to import

    return coefficient_plot.coefficient_plot(_fits(results, labels), **_table_keys(keys))


def save(exhibit: "Table | Chart", path: str | os.PathLike[str]) -> None:
    """Write a table as .tex, .docx, .md and .csv, or a figure as .pdf, .png and .csv."""
    stem = Path(re.sub(r"\.(tex|docx|md|csv|pdf|png)$", "", os.fspath(path)))
    if isinstance(exhibit, Table):
        write_paper_table(exhibit, stem)
    else:
        from prefreg.reporting.chart import write_chart

        write_chart(exhibit, stem)


def _fits(results: "Results", labels: Mapping[str, str] | None) -> list[Fit]:
    if isinstance(results, Mapping):
        return [result._as_fit(labels, str(heading)) for heading, result in results.items()]
    return [
        each._as_fit(labels) for each in ([results] if isinstance(results, Result) else results)
    ]


def _table_keys(keys: dict[str, Any]) -> dict[str, Any]:
    return validated(TableKeys, keys, {(): "table"}).model_dump(exclude_unset=True)


type Results = Result | Sequence[Result] | Mapping[str, Result]


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A fit that passed its diagnostics. Each table is computed when it is first used."""

    study: Study
    _sample: Sample
    _problem: Problem
    _posterior: Posterior
    _parallel: int
    simulated: bool = False

    @cached_property
    def datatree(self) -> "DataTree":
        """The draws, for ArviZ."""
        return to_datatree(self._posterior, self.simulated)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Every reported quantity, as in the workflow's summary.csv."""
        return summarise(self._posterior)

    @property
    def coefficients(self) -> pd.DataFrame:
        """The regression's coefficients, by formula term."""
        return self._rows("coefficient")

    @property
    def parameters(self) -> pd.DataFrame:
        """The populations' parameters, cut-points, noise and standard deviations."""
        return self._rows("parameter")

    @property
    def effects(self) -> pd.DataFrame:
        """Average marginal effects and explained gaps."""
        return self._rows("effect")

    @property
    def contrasts(self) -> pd.DataFrame:
        """The study's `contrasts`."""
        return self._rows("contrast", "ratio")

    def contrast(self, expression: str) -> pd.Series:
        """A sum, difference or ratio of reported quantities, summarised as they are."""
        posterior = with_contrasts(self._posterior, {"": expression})
        draws = (posterior.contrasts | posterior.ratios)[""]
        return describe_draws({expression: draws}).set_index("term").iloc[0]

    def table(self, labels: Mapping[str, str] | None = None, **keys: Any) -> Table:
        """The regression table. The arguments are those of `prefreg.table`."""
        return table(self, labels, **keys)

    def prediction_plot(self, labels: Mapping[str, str] | None = None) -> "Chart":
        """The predicted outcome against each preference, by treatment."""
        from prefreg.reporting.curve_figures import prediction_chart  # slow to import

        return prediction_chart(self._as_fit(labels))

    def distribution_plot(self, labels: Mapping[str, str] | None = None) -> "Chart":
        """Each preference's distribution by group, over the task's intervals."""
        from prefreg.reporting.curve_figures import distribution_chart

        return distribution_chart(self._as_fit(labels))

    @property
    def people(self) -> pd.DataFrame:
        """Each person's posterior preferences."""
        assert self._posterior.people is not None
        return self._posterior.people

    @cached_property
    def intervals(self) -> pd.DataFrame:
        """Each choice, its interval, and how many people made it."""
        return interval_table(self._sample)

    @property
    def flow(self) -> pd.DataFrame:
        """The rows that each step dropped."""
        return self._sample.flow

    @cached_property
    def priors(self) -> pd.DataFrame:
        """The priors that were used, defaults included."""
        return prior_table(self._problem)

    @property
    def notes(self) -> list[str]:
        """What was assumed or left out in reading the data."""
        return self._sample.notes

    @property
    def diagnostics(self) -> Diagnostics:
        """ESS, R-hat, divergences and CPU time."""
        return self._posterior.diagnostics

    @cached_property
    def measurement(self) -> Assessment:
        """Whether the measurement carries the result. It takes several more fits."""
        choices = raw_choices(self.study, self._sample)
        return assess(self._problem, choices, self._posterior, self.study.sampling, self._parallel)

    @cached_property
    def with_noise(self) -> NoisyRefit | None:
        """The effects at a reliability of 0.6, unless it is known. It takes one more short fit."""
        return refit_with_noise(self._problem, self._posterior, self.study.sampling, self._parallel)

    def __repr__(self) -> str:
        return "\n\n".join([self._heading, *(each.as_text() for each in self._tables)])

    def _repr_html_(self) -> str:
        heading = f"<p><strong>{html.escape(self._heading)}</strong></p>"
        return without_mathematics(heading) + "".join(each.as_html() for each in self._tables)

    def _as_fit(self, labels: Mapping[str, str] | None, heading: str | None = None) -> Fit:
        keys = self.study.model_dump(mode="json")
        keys["labels"] |= labels or {}
        keys["table"] |= {"heading": heading} if heading else {}
        return UnsavedFit(
            StudyRecord.of(self.study, keys, self.simulated, self.notes),
            FitRecord(**self.diagnostics.model_dump()),
            Path(),
            draws=self._posterior,
            described=describe_sample(self._sample, self._problem),
        )

    def _rows(self, *kinds: str) -> pd.DataFrame:
        rows = self.summary[self.summary["kind"].isin(kinds)]
        record = [] if "effect" in kinds else list(Estimand.model_fields)
        return rows.drop(columns=["kind", *record]).reset_index(drop=True)

    @property
    def _heading(self) -> str:
        title = f"{self.study.title}: " if self.study.title else ""
        family = f" ({self.study.family})" if self.study.family else ""
        return one_line(f"{title}{self.study.formula}{family}")

    @property
    def _tables(self) -> list[Table]:
        estimates = describe(self._posterior)
        estimates = estimates[estimates["kind"].isin(["coefficient", "parameter"])]
        return [
            Table(self.flow, "Sample", self.notes),
            posterior_table(
                estimates, "Term", "Estimates", self.diagnostics.outcome_notes, self.simulated
            ),
            beside_noise(effects_table(self._posterior, simulated=self.simulated), self.with_noise),
        ]
