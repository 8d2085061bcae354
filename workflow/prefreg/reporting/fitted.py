"""A fit's folder, read back."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import pandas as pd

from prefreg.checks.assessment import Assessment
from prefreg.inference.posterior import Posterior
from prefreg.inference.summary import describe
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.head_counts import head_counts
from prefreg.reporting.migrations import read_json
from prefreg.reporting.records import FitRecord, StudyRecord, read_fit, read_study
from prefreg.reporting.store import load_posterior


@dataclass(frozen=True)
class Fit:
    """A study and how its fit went. The other files are read when they are first needed."""

    study: StudyRecord
    record: FitRecord
    folder: Path

    @property
    def outcome(self) -> str:
        return self.study.formula.partition("~")[0].strip(" `")

    @cached_property
    def posterior(self) -> Posterior:
        return load_posterior(self.folder)

    @cached_property
    def estimates(self) -> pd.DataFrame:
        return describe(self.posterior)

    @cached_property
    def assessment(self) -> Assessment | None:
        if not (self.folder / "measurement.json").exists():
            return None
        fields = read_json(self.folder, "measurement.json")
        return Assessment.model_validate(fields) if fields else None

    @cached_property
    def head_counts(self) -> dict[str, pd.DataFrame]:
        return head_counts(self.table("intervals"), self.study.study["preferences"])

    def label(self, effect: str) -> str:
        """What to call the effect of this name, where all are effects."""
        return self.posterior.estimands[effect].label

    def table(self, name: str) -> pd.DataFrame:
        """One of flow, intervals and priors."""
        text = ("step", "preference", "choice", "parameter", "prior")
        return read_csv(self.folder / f"{name}.csv", text)


def load_fit(folder: Path) -> Fit:
    return Fit(read_study(folder), read_fit(folder), folder)
