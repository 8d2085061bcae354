"""Drops rows, and keeps count of every step."""

import numpy as np
import pandas as pd

from prefreg.data.joined import JoinedFiles, Positions
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Mask


class Flow:
    """The way from the rows in the files to the sample."""

    def __init__(self, table: JoinedFiles, ids: Column, notes: list[str]) -> None:
        self.table, self.notes = table, notes
        self._ids = ids
        self._codes = pd.factorize(ids.cells.array)[0]
        self._steps: list[tuple[str, int, int, int]] = []
        self._count(f"Rows in {table.source}", 0)

    @property
    def ids(self) -> Column:
        """The id in each kept row."""
        return self._ids.take(self.table.kept)

    @property
    def person(self) -> Positions:
        """For each kept row, its person's number, in order of first appearance."""
        return pd.factorize(self._codes[self.table.kept])[0]

    @property
    def first_rows(self) -> Positions:
        """For each person, the first of their kept rows."""
        return np.unique(self.person, return_index=True)[1]

    def drop(self, step: str, rows: Mask, always_list: bool = False) -> None:
        """Leave out some of the kept rows."""
        if rows.all():
            raise InputError(f"No row of {self.table.source} is left after the step '{step}'.")
        if rows.any() or always_list:
            self.table.drop(rows)
            self._count(step, int(rows.sum()))

    def frame(self) -> pd.DataFrame:
        """The steps so far."""
        return pd.DataFrame(self._steps, columns=["step", "dropped", "remaining", "people"])

    def _count(self, step: str, dropped: int) -> None:
        codes = self._codes[self.table.kept]
        self._steps.append((step, dropped, len(codes), len(pd.unique(codes[codes >= 0]))))
