"""The people and outcome rows that a study analyses."""

from dataclasses import dataclass

import pandas as pd

from prefreg.data.groups import Groups
from prefreg.expressions.column import Column, Metadata, column_of
from prefreg.tasks.measure import Measurement


@dataclass(frozen=True)
class Sample:
    """Complete cases, with numbers as float64 and everything else as ordered categories."""

    people: pd.DataFrame  # "id" (text), and the used columns that are constant within everyone
    rows: pd.DataFrame  # every used column and those needed to derive it again, sorted by person
    codebook: dict[str, Metadata]  # for each of those, its value labels, question and order
    spellings: dict[str, str]  # the study's other names for them, as `variables.respelt` takes
    person: pd.Series  # for each row, its position in `people`
    individual: pd.Series  # the same, unless `people` has someone once for each wave
    groups: dict[tuple[str, ...], Groups]  # of `rows`, by the columns after a formula's bar
    measurements: dict[str, dict[str, Measurement]]  # by preference and measure, as `people`
    flow: pd.DataFrame  # step, dropped, remaining (rows), people (remaining)
    notes: list[str]  # sentences for the screen and the report, with no row-level data

    def column(self, name: str) -> Column:
        """A column of `rows`, with what is known about it."""
        return column_of(self.rows, self.codebook, name)
