"""A fit's folder, read back."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import pandas as pd

from prefreg.checks.assessment import Assessment
from prefreg.failures import failure_of
from prefreg.families import FAMILIES
from prefreg.inference.posterior import Posterior
from prefreg.inference.summary import describe
from prefreg.reporting.contrasts import with_contrasts
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.head_counts import head_counts
from prefreg.reporting.migrations import read_json, upgraded
from prefreg.reporting.records import FitRecord, SampleRecord, StudyRecord, read_fit, read_study
from prefreg.reporting.store import load_posterior
from prefreg.reporting.wording import Wording


@dataclass(frozen=True)
class Fit:
    """A study and how its fit went. The other files are read when they are first needed."""

    study: StudyRecord
    record: FitRecord
    folder: Path
    words: Mapping[str, str] = field(default_factory=dict)  # labels, where the study gives none

    @property
    def sampled(self) -> bool:
        """False if something stopped the study before there was a fit to judge."""
        return self.record.attempts > 0

    def has(self, file: str) -> bool:
        return (self.folder / file).exists() and not failure_of(self.folder / file)

    @property
    def outcome(self) -> str:
        return self.study.formula.partition("~")[0].strip(" `")

    @property
    def effect_on(self) -> str:
        """What its marginal effects change."""
        return FAMILIES[self.study.family].effect_on if self.study.family else "the median"

    @cached_property
    def posterior(self) -> Posterior:
        if not self.sampled:
            return Posterior(self.record)
        return with_contrasts(load_posterior(self.folder), self.study.study.get("contrasts", {}))

    @cached_property
    def sample(self) -> SampleRecord:
        if not self.has("sample.json"):  # format 1
            return SampleRecord()
        return SampleRecord.model_validate_json((self.folder / "sample.json").read_bytes())

    @cached_property
    def wording(self) -> Wording:
        return Wording({**self.words, **self.study.study.get("labels", {})}, self.sample)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return describe(self.posterior)

    @cached_property
    def assessment(self) -> Assessment | None:
        if not (self.sampled and self.has("measurement.json")):
            return None
        fields = read_json(self.folder, "measurement.json")
        return Assessment.model_validate(fields) if fields else None

    @cached_property
    def head_counts(self) -> dict[str, pd.DataFrame]:
        return head_counts(self.table("intervals"), self.study.study["preferences"])

    def label(self, effect: str) -> str:
        """What to call the quantity of this name, among effects."""
        if effect in self.posterior.coefficients:
            return f"{self.wording.term(effect)} (coefficient)"
        return self.wording.effect(self.posterior.estimands[effect])

    def table(self, name: str) -> pd.DataFrame:
        """One of flow, intervals, priors and summary."""
        text = ("term", "step", "preference", "choice", "parameter", "prior")
        stored = read_csv(self.folder / f"{name}.csv", text)
        return upgraded(self.folder, f"{name}.csv", stored) if self.sampled else stored


@dataclass(frozen=True, kw_only=True)
class UnsavedFit(Fit):
    """A fit in memory, which has what tables and figures need."""

    draws: Posterior
    described: SampleRecord

    @cached_property
    def posterior(self) -> Posterior:
        return self.draws

    @cached_property
    def sample(self) -> SampleRecord:
        return self.described


def load_fit(folder: Path, words: Mapping[str, str] | None = None) -> Fit:
    """A fit that could not be made at all comes back as one that failed, with the reason."""
    if reason := failure_of(folder / "fit.json"):
        record = FitRecord(n=0, people=0, seed=0, cpu_s=0, attempts=0, failure=reason)
        if failure_of(folder / "study.json") or not (folder / "study.json").exists():
            return Fit(StudyRecord(name=folder.name, formula="", family=""), record, folder)
    else:
        record = read_fit(folder)
    return Fit(read_study(folder), record, folder, words or {})
