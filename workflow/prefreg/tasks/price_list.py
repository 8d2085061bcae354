"""What lists of choices between two options share. A list adds its payoffs."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from prefreg.errors import InputError
from prefreg.keys import Money, Value, WrongKey
from prefreg.tasks import list_codes, list_reading
from prefreg.tasks.reading import BadAnswer, Reading, Scale
from prefreg.tasks.task import Choosers, DecisionRows, PaidTask, Task
from prefreg.tasks.utility import Floats

# Values of the preferences that cut-offs move with, at which their order is checked.
_PROBES = {"risk": np.array([-2, -0.5, 0.5, 2.0]), "discount": np.array([0.001, 0.03, 0.3, 2])}


class PriceList(PaidTask):
    """Keys of every price list."""

    column: str | None = Field(
        None,
        description="With `coding`, a column with one number for the whole list. With `codes`, "
        "the choice in a file that has a row for each decision.",
    )
    coding: (
        Literal["safe_count", "risky_count", "sooner_count", "later_count", "switch_row"] | None
    ) = Field(
        None,
        description="What that number is. `switch_row` is the first row after the switch, from "
        "1; someone who never switches has the number of rows plus 1.",
    )
    columns: list[str] | None = Field(
        None, description="Instead of `column`: one column for each row, in the list's order."
    )
    codes: dict[str, Value] | None = Field(
        None,
        description="The value, or words in it, that marks each option, as in `{safe: 0, risky: "
        "1}` or `{sooner: today, later: months}`. There may be one for `indifferent` too.",
    )
    row: str | None = Field(
        None,
        description="With a row for each decision: the column with its place in the list, from 1. "
        "It is not needed if the payoffs name columns.",
    )
    where: str | None = Field(
        None, description="With a row for each decision: a condition that picks this list's."
    )
    inconsistent: Literal["drop", "count", "mistakes"] | None = Field(
        None,
        description="People who switch back: drop them, count their choices, or model their "
        "mistakes. Required if there are any.",
    )
    cutoffs: list[Money] | None = Field(
        None, description="A point of indifference for each row, replacing those from the payoffs."
    )
    _arguments: Floats | None = None  # set, with `cutoffs`, for rows that came from the data

    @property
    def by_row(self) -> list[tuple[str, Sequence[Any]]]:
        """The keys that hold one value for all rows, or one for each."""
        raise NotImplementedError

    def cutoffs_from_payoffs(self) -> Floats:
        """Each row's point of indifference. It is infinite if one option is always better."""
        raise NotImplementedError

    def row_arguments(self) -> Floats:
        """If the cut-offs move: for each row, what `cutoff_at` needs."""
        raise NotImplementedError

    def takes_first(self, people: Choosers) -> NDArray[np.bool_]:
        """For each person and row, whether the first of `options` has the higher utility."""
        raise NotImplementedError

    @property
    def length(self) -> int:
        return max(len(values) for _, values in self.by_row)

    @property
    def payoffs(self) -> Floats:
        """The values of `by_row`, as (keys, rows)."""
        return np.array(np.broadcast_arrays(*(values for _, values in self.by_row)), float)

    @property
    def answer_columns(self) -> list[str]:
        return self.columns or [str(self.column)]

    @property
    def answer_codes(self) -> dict[str, float]:
        return list_codes.numbered(self.codes or {}, self.options)

    @property
    def decisions(self) -> DecisionRows | None:
        return (
            DecisionRows(self.column, self.row, self.where) if self.column and self.codes else None
        )

    @model_validator(mode="after")
    def _check_rows(self) -> Self:
        longest = max(len(values) for _, values in self.by_row)
        for key, values in self.by_row:
            if len(values) not in (1, longest):
                raise WrongKey(f"give one number, or one for each of {longest} rows.", key)
        if self.cutoffs is not None and len(self.cutoffs) != self.length:
            raise WrongKey(f"give one for each of the list's {self.length} rows.", "cutoffs")
        if self.cutoffs and self.depends_on:
            raise WrongKey("stated cut-offs cannot move with another preference.", "cutoffs")
        if self.columns and len(self.columns) != self.length:
            count = len(self.columns)
            shorter = count < self.length and "rows" in type(self).model_fields
            hint = f" If only the first were asked, add `rows: {count}`." * shorter
            raise WrongKey(f"{count} columns for {self.length} rows.{hint}", "columns")
        return self

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        codings = [*(f"{option}_count" for option in self.options), "switch_row"]
        if (self.column is None) == (not self.columns):
            raise ValueError("give either `column` or `columns`.")
        if self.coding and (self.columns or self.codes):
            raise WrongKey("it is for one number, with no `columns` or `codes`.", "coding")
        if self.columns or self.codes or (self.row and not self.coding):
            list_codes.check_codes(self.codes or {}, self.options, "indifferent")
        elif self.coding not in codings:
            first, second, third = (f"`coding: {coding}`" for coding in codings)
            raise ValueError(f"say what '{self.column}' holds: add {first}, {second} or {third}.")
        if self.coding and self.inconsistent == "mistakes":
            raise WrongKey("`mistakes` needs each row's choice, in `columns`.", "inconsistent")
        for key in () if self.decisions else ("row", "where"):
            if getattr(self, key):
                raise WrongKey("it is for a row for each decision: `column` with `codes`.", key)
        if self.decisions and not (self.row or (self.length == 1 and self.parameter_columns)):
            raise ValueError(
                f"with `codes`, '{self.column}' holds one decision in each row. Add `row`, the "
                "column with its place in the list, or name the columns with its payoffs."
            )
        return self

    def sharing_wealth_with(self, other: Task) -> Self:
        if self.cutoffs:
            raise ValueError("wealth cannot move the risk task's stated `cutoffs`.")
        return super().sharing_wealth_with(other)

    def with_rows(self, rows: Sequence[Mapping[str, float]]) -> Self:
        cutoffs, arguments = [], []
        for position, values in enumerate(rows):
            number = values[self.row] if self.row else 1
            try:
                if number not in range(1, self.length + 1):
                    raise InputError(f"'{self.row}' is {number:g}, not from 1 to {self.length}.")
                task = self.with_values(values)
                cutoffs.append(task._row_cutoffs()[int(number) - 1])
            except InputError as error:
                raise BadAnswer(position, str(error)) from None
            if self.depends_on:
                arguments.append(task.row_arguments()[int(number) - 1])
        listed = self.with_values(rows[0]).model_copy(
            update={"columns": [f"{self.column} {k}" for k in range(len(rows))], "cutoffs": cutoffs}
        )
        listed._arguments = np.array(arguments)
        return listed

    def _row_cutoffs(self) -> Floats:
        return np.array(self.cutoffs) if self.cutoffs else self.cutoffs_from_payoffs()

    def read(self, choices: Floats, scale: Scale) -> Reading:
        cutoffs = self._row_cutoffs()
        if scale == self.default_scale == "log":
            # Then a rate is positive, so that waiting for no more money is dominated.
            cutoffs = np.where(cutoffs <= 0, -np.inf, cutoffs)
        if not np.isfinite(cutoffs).any():
            raise InputError(
                "one option is the better in every row of the list. Check the payoffs."
            )
        mistakes = self.inconsistent == "mistakes"
        if self.columns:
            reading = list_reading.read_rows(
                cutoffs, choices, self.options, mistakes, not self.column
            )
        elif self.coding == "switch_row":
            reading = list_reading.read_switch_row(cutoffs, choices[:, 0])
        else:
            of_high = self.coding == f"{self.options[0]}_count"
            reading = list_reading.read_count(cutoffs, choices[:, 0], of_high)
        if not self.depends_on:
            return reading._replace(cutoffs=cutoffs)
        arguments = self.row_arguments() if self._arguments is None else self._arguments
        if not mistakes:
            probes = [_PROBES[key][:, None] for key in self.depends_on]
            list_reading.check_order(cutoffs, self.cutoff_at(probes, arguments))
        return list_reading.moving(reading, cutoffs, arguments)

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        return self._recorded(self.takes_first(people))

    def choose_carelessly(
        self, people: int, rng: np.random.Generator
    ) -> dict[str, dict[str, np.ndarray]]:
        return {"random": self._recorded(rng.random((people, self.length)) < 0.5)}

    def _recorded(self, high: NDArray[np.bool_]) -> dict[str, np.ndarray]:
        if self.columns:
            return list_codes.written(high, self.columns, self.answer_codes)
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
