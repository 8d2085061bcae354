"""What staircases share: a few questions search a list for the row at which a person switches."""

from itertools import pairwise
from typing import Self

import numpy as np
from pydantic import Field, model_validator

from prefreg.keys import Value, WrongKey
from prefreg.tasks import list_codes
from prefreg.tasks.price_list import PriceList
from prefreg.tasks.reading import BadAnswer, Reading, Scale, from_numbers, whole_numbers
from prefreg.tasks.task import Choosers, PaidTask, once_known
from prefreg.tasks.utility import Floats

NAMES = r"stair\w*|gps"


class Staircase(PaidTask):
    """Keys of both staircases."""

    column: str | None = Field(
        None,
        description="Column with the final position, from 1 for someone who always took the safe "
        "or sooner sum, to 32.",
    )
    columns: list[str] | None = Field(
        None,
        description="Instead: the five answers in the order asked, or all 31 questions in the "
        "questionnaire's order, blank where they were not asked.",
    )
    codes: dict[str, Value] | None = Field(
        None, description="With `columns`: the value that marks each option, as in a list."
    )

    @property
    def amounts(self) -> list[float]:
        """The sum that changes from question to question, in rising order."""
        raise NotImplementedError

    def as_list(self) -> PriceList:
        """Every question that could be asked, answered by a count of the second option."""
        raise NotImplementedError

    @property
    def steps(self) -> int:
        return len(self.amounts).bit_length()

    @property
    def answer_columns(self) -> list[str]:
        return self.columns or [str(self.column)]

    @property
    def answer_codes(self) -> dict[str, float]:
        return list_codes.numbered(self.codes or {}, self.options)

    @model_validator(mode="after")
    def _check_answers(self) -> Self:
        if (self.column is None) == (not self.columns) or (self.column and self.codes):
            raise ValueError("give either `column`, or `columns` and `codes`.")
        if len(self.amounts) != 2**self.steps - 1:
            raise ValueError(f"a staircase has 3, 7, 15, 31 or 63 sums, not {len(self.amounts)}.")
        if self.columns:
            list_codes.check_codes(self.codes or {}, self.options)
            if len(self.columns) not in (self.steps, len(self.amounts)):
                raise WrongKey(f"give {self.steps} columns, or {len(self.amounts)}.", "columns")
        return self

    @once_known
    def _check_sums(self) -> None:
        if any(one >= other for one, other in pairwise(self.amounts)):
            raise ValueError("list the staircase's sums in rising order.")
        self.as_list()

    def read(self, choices: Floats, scale: Scale) -> Reading:
        positions = self._walk(choices) if self.columns else choices[:, 0]
        whole_numbers(positions, 1, 2**self.steps, hint="It should be the final position.")
        reading = self.as_list().read(positions[:, None] - 1, scale)
        named = from_numbers(positions, positions, positions).answers
        return reading._replace(
            answers=reading.answers | {"choice": named["choice"], "value": positions}
        )

    def _walk(self, choices: Floats) -> Floats:
        """Each answer halves the positions that are left."""
        positions = np.full(len(choices), np.nan)
        question_in: dict[int, tuple[float, ...]] = {}
        for person, answers in enumerate(choices):
            asked = np.flatnonzero(~np.isnan(answers))
            if len(asked) > self.steps:
                raise BadAnswer(person, f"there are {len(asked)} answers, not {self.steps}.")
            if len(asked) < self.steps:
                continue
            path = 1 - answers[asked]
            positions[person] = 1 + path @ 2 ** np.arange(self.steps)[::-1]
            for step, column in enumerate(asked) if len(answers) > self.steps else ():
                if question_in.setdefault(int(column), tuple(path[:step])) != tuple(path[:step]):
                    raise BadAnswer(
                        person,
                        f"people reach '{self.answer_columns[column]}' by different answers. List "
                        "`columns` so that each question comes before those that it leads to.",
                    )
        return positions

    def choose(self, people: Choosers) -> dict[str, np.ndarray]:
        (count,) = self.as_list().choose(people).values()
        if not self.columns:
            return {str(self.column): count + 1}
        high = count.astype(int)[:, None] >> np.arange(self.steps)[::-1] & 1 == 0
        return list_codes.written(high, self.columns, self.answer_codes)
