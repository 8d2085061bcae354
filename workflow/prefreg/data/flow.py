"""Drops rows, and keeps count of every step."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefreg.data.joined import JoinedFiles, Positions
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Mask
from prefreg.expressions.syntax import quoted


def present(names: Iterable[str], joined: str = "and") -> str:
    """The condition that these columns have values."""
    return f" {joined} ".join(f"not missing({quoted(name)})" for name in names)


class Flow:
    """The way from the rows in the files to the sample."""

    def __init__(
        self, table: JoinedFiles, ids: Column, notes: list[str], individuals: Column | None = None
    ) -> None:
        """Where each of `ids` is a person in one wave, `individuals` says who that person is."""
        self.table, self.notes = table, notes
        self._ids = ids
        self._codes = pd.factorize(ids.cells.array)[0]
        self._individuals = pd.factorize((individuals or ids).cells.array)[0]
        self._steps: list[tuple[str, int, int, int]] = []
        self._lost: dict[str, int] = {}  # rows, by the condition that they fail to meet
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
    def individual(self) -> Positions:
        """As `person`, but the same in all of someone's waves."""
        return pd.factorize(self._individuals[self.table.kept])[0]

    @property
    def first_rows(self) -> Positions:
        """For each person, the first of their kept rows."""
        return np.unique(self.person, return_index=True)[1]

    def drop(self, step: str, rows: Mask, always_list: bool = False, needs: str = "") -> None:
        """Leave out some of the kept rows. If they lack values, `needs` is the filter for them."""
        if needs:
            self._lost[needs] = self._lost.get(needs, 0) + int(rows.sum())
        if rows.all():
            raise InputError(f"No row of {self.table.source} is left after the step '{step}'.")
        if rows.any() or always_list:
            self.table.drop(rows)
            self._count(step, int(rows.sum()))

    def refuse_heavy_losses(self) -> None:
        """Stop if missing values took most of the rows, which the study did not ask for."""
        lost, left = sum(self._lost.values()), len(self.table.kept)
        if lost > left:
            worst = max(self._lost, key=self._lost.__getitem__)
            raise InputError(
                f"Missing values remove {lost:,} of {lost + left:,} rows of {self.table.source}. "
                f"If that is meant, put `{worst}` first under `keep`: it accounts for "
                f"{self._lost[worst]:,}. If an empty cell stands for a value, add `recode: "
                "{COLUMN: {null: VALUE}}`."
            )

    def frame(self) -> pd.DataFrame:
        """The steps so far."""
        return pd.DataFrame(self._steps, columns=["step", "dropped", "remaining", "people"])

    def _count(self, step: str, dropped: int) -> None:
        codes = self._individuals[self.table.kept]
        self._steps.append((step, dropped, len(codes), len(pd.unique(codes[codes >= 0]))))
