"""Fits a study from Python, by the same steps as the workflow."""

import html
import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from prefreg.checks.assess import assess
from prefreg.checks.assessment import Assessment
from prefreg.data.intervals import interval_table
from prefreg.data.sample import Sample
from prefreg.data.selection import build_sample
from prefreg.errors import FitError, InputError
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.summary import describe, summarise
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.model.estimand import Estimand
from prefreg.model.prior_table import prior_table
from prefreg.model.problem import Problem
from prefreg.reporting.store import to_datatree
from prefreg.reporting.study_tables import effects_table, posterior_table
from prefreg.reporting.table import Table, one_line
from prefreg.study.load import load_study, study_from
from prefreg.study.schema import Study

if TYPE_CHECKING:
    from xarray import DataTree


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
    parallel = max(1, min(cores or os.cpu_count() or 1, checked.sampling.chains))
    posterior = fit_problem(problem, checked.sampling, parallel)
    if posterior.diagnostics.failure:
        error = FailedFitError(posterior.diagnostics.failure)
        error.diagnostics = posterior.diagnostics
        raise error
    return Result(checked, sample, problem, posterior, parallel)


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A fit that passed its diagnostics. Each table is computed when it is first used."""

    study: Study
    _sample: Sample
    _problem: Problem
    _posterior: Posterior
    _parallel: int

    @cached_property
    def datatree(self) -> "DataTree":
        """The draws, for ArviZ."""
        return to_datatree(self._posterior)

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
        """The populations' parameters, cut-points, error rates and standard deviations."""
        return self._rows("parameter")

    @property
    def effects(self) -> pd.DataFrame:
        """Average marginal effects and explained gaps."""
        return self._rows("effect")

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

    def __repr__(self) -> str:
        return "\n\n".join([self._heading, *(table.as_text() for table in self._tables)])

    def _repr_html_(self) -> str:
        heading = f"<p><strong>{html.escape(self._heading)}</strong></p>"
        tables = "".join(table.as_html() for table in self._tables)
        # The classes stop a notebook from reading "$5 to $10" as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{tables}</div>'

    def _rows(self, kind: str) -> pd.DataFrame:
        rows = self.summary[self.summary["kind"] == kind]
        record = [] if kind == "effect" else list(Estimand.model_fields)
        return rows.drop(columns=["kind", *record]).reset_index(drop=True)

    @property
    def _heading(self) -> str:
        title = f"{self.study.title}: " if self.study.title else ""
        return one_line(f"{title}{self.study.formula} ({self.study.family})")

    @property
    def _tables(self) -> list[Table]:
        estimates = describe(self._posterior)
        estimates = estimates[estimates["kind"] != "effect"]
        return [
            Table(self.flow, "Sample", self.notes),
            posterior_table(
                estimates, "Term", "Estimates", self.diagnostics.outcome_notes, simulated=False
            ),
            effects_table(self._posterior),
        ]
