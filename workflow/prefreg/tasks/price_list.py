"""What lists of choices between two options share. A list adds its payoffs."""

from collections.abc import Iterator
from typing import Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from prefreg.errors import InputError
from prefreg.keys import Money, Value, WrongKey
from prefreg.tasks.list_reading import read_count, read_rows, read_switch_row
from prefreg.tasks.reading import Reading, Scale
from prefreg.tasks.task import Choosers, PaidTask, Task
from prefreg.tasks.utility import Floats

MAX_ROWS = 200


class PriceList(PaidTask):
    """Keys of every price list."""

    column: str | None = Field(None, description="Column with one number for the whole list.")
    coding: str | None = None
    columns: list[str] | None = Field(
        None, description="Instead of `column`: one column for each row, in the list's order."
    )
    codes: dict[str, Value] | None = Field(
        None,
        description="With `columns`: the value, or words in it, that marks each option, as in "
        "`{safe: 0, risky: 1}` or `{sooner: today, later: months}`.",
    )
    inconsistent: Literal["drop", "count", "mistakes"] | None = Field(
        None,
        description="People who switch back: drop them, count their choices, or model their "
        "mistakes. Required if there are any.",
    )
    cutoffs: list[Money] | None = Field(
        None, description="A point of indifference for each row, replacing those from the payoffs."
    )

    @property
    def length(self) -> int:
        """The number of rows."""
        raise NotImplementedError

    def cutoffs_from_payoffs(self, scale: Scale) -> Floats:
        """Each row's point of indifference. It is infinite if one option is always better."""
        raise NotImplementedError

    def row_arguments(self) -> Floats:
        """If the cut-offs move: for each row, what `cutoff_at` needs."""
        raise NotImplementedError

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        """For each person and row, whether the first of `options` has the higher utility."""
        raise NotImplementedError

    @property
    def answer_columns(self) -> list[str]:
        return self.columns or [str(self.column)]

    @property
    def answer_codes(self) -> dict[str, float]:
        high, low = self.options
        return {self.codes[high]: 1.0, self.codes[low]: 0.0} if self.codes else {}

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        high, low = self.options
        if (self.column is None) == (not self.columns):
            raise ValueError("give either `column` or `columns`.")
        if self.column and not self.coding:
            raise ValueError(
                f"say what '{self.column}' holds: add `coding: {high}_count`, "
                f"`coding: {low}_count` or `coding: switch_row`."
            )
        for key in ("coding",) if self.columns else ("codes",):
            if getattr(self, key):
                raise WrongKey("`coding` goes with `column`, and `codes` with `columns`.", key)
        if self.column and self.inconsistent == "mistakes":
            raise WrongKey("`mistakes` needs each row's choice, in `columns`.", "inconsistent")
        if self.columns:
            self._check_columns(self.columns, self.codes or {})
        if self.cutoffs is not None and len(self.cutoffs) != self.length:
            raise WrongKey(f"give one for each of the list's {self.length} rows.", "cutoffs")
        return self

    def _check_columns(self, columns: list[str], codes: dict[str, str]) -> None:
        high, low = self.options
        if set(codes) != {high, low} or codes[high].casefold() == codes[low].casefold():
            raise WrongKey(
                f"say which value marks each option, as in `codes: {{{high}: A, {low}: B}}`.",
                "codes",
            )
        if len(set(columns)) < len(columns):
            raise WrongKey("a column is named twice.", "columns")
        if len(columns) != self.length:
            hint = self._too_few_columns(len(columns)) if len(columns) < self.length else ""
            raise WrongKey(f"{len(columns)} columns for {self.length} rows.{hint}", "columns")

    def _too_few_columns(self, count: int) -> str:
        return ""

    def sharing_wealth_with(self, other: Task) -> Self:
        if self.cutoffs:
            raise ValueError("wealth cannot move the risk task's stated `cutoffs`.")
        return super().sharing_wealth_with(other)

    def row_cutoffs(self, scale: Scale) -> Floats:
        return np.array(self.cutoffs) if self.cutoffs else self.cutoffs_from_payoffs(scale)

    def read(self, choices: Floats, scale: Scale) -> Reading:
        cutoffs = self.row_cutoffs(scale)
        if not np.isfinite(cutoffs).any():
            raise InputError(
                "one option is the better in every row of the list. Check the payoffs."
            )
        if self.columns:
            reading = read_rows(cutoffs, choices, self.options, self.inconsistent == "mistakes")
        elif self.coding == "switch_row":
            reading = read_switch_row(cutoffs, choices[:, 0])
        else:
            reading = read_count(cutoffs, choices[:, 0], self.coding == f"{self.options[0]}_count")
        arguments = self.row_arguments() if self.depends_on else None
        return reading._replace(cutoffs=cutoffs, arguments=arguments)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        high = self.takes_first(people)
        if people.error_rate:
            high ^= people.rng.random(high.shape) < people.error_rate
        if self.columns:
            marks = np.array(list(self.answer_codes))
            if all(mark.isdecimal() for mark in marks):
                marks = marks.astype(float)
            return dict(zip(self.columns, np.where(high, *marks).T, strict=True))
        count, rest = high.sum(axis=1, dtype=float), (~high).sum(axis=1, dtype=float)
        if self.coding == "switch_row":
            return {str(self.column): 1 + (count if self._starts_high() else rest)}
        return {str(self.column): count if self.coding == f"{self.options[0]}_count" else rest}

    def _starts_high(self) -> bool:
        """Whether people move from the first option to the other as they go down the list."""
        anyone = np.sinh(np.linspace(-12, 12, 2000))
        if self.default_scale == "log":
            anyone = anyone[anyone > -1]
        neutral = {name: np.zeros(len(anyone)) for name in self.depends_on.values()}
        takers = self.takes_first(Choosers(anyone, neutral)).sum(axis=0)
        return bool(takers[0] >= takers[-1])

    def cautions(self, name: str, choices: Floats, population: Scale | None) -> Iterator[str]:
        never = self.length + 1
        if self.coding == "switch_row" and np.isnan(choices).any() and never not in choices:
            yield (
                f"A blank switch row for {name} is taken as no answer. If it means never "
                f"switching, add `recode: {{{self.column}: {{null: {never}}}}}`."
            )

    @classmethod
    def planned_keys(cls) -> dict[str, object]:
        return super().planned_keys() | {"coding": f"{cls.options[0]}_count"}
