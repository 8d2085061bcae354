"""The keys of tasks that are lists of choices between two options."""

import math
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from prefreg.keys import ONE_OR_MORE, Chance, Money, Positive, Section, Value, WrongKey
from prefreg.study.preference import Choice, Scale

MAX_ROWS = 200


def _sure_sum(given: Any) -> Any:
    return {given: 1} if isinstance(given, int | float) else given


Lottery = Annotated[dict[Money, Chance], BeforeValidator(_sure_sum)]
ByRow = Annotated[list[Positive], Field(min_length=1, max_length=MAX_ROWS), ONE_OR_MORE]


class LotteryPair(Section):
    """One row of a lottery list."""

    safe: Lottery = Field(description="A sure sum, or `{payoff: chance, ...}`.")
    risky: Lottery = Field(description="The riskier option, written the same way.")

    @model_validator(mode="after")
    def _check_chances(self) -> Self:
        for key, lottery in (("safe", self.safe), ("risky", self.risky)):
            if not math.isclose(total := sum(lottery.values()), 1):
                raise WrongKey(f"the chances add up to {total:g}, not 1.", key)
        return self


class PriceList(Choice):
    """Keys of both price lists."""

    # The first is chosen above a row's cut-off, the second below it.
    options: ClassVar[tuple[str, str]]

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
        description="People who switch back: drop them, count their choices, or estimate a rate "
        "of mistakes. Required if there are any.",
    )
    cutoffs: list[Money] | None = Field(
        None, description="A point of indifference for each row, replacing those from the payoffs."
    )

    @property
    def length(self) -> int:
        """The number of rows."""
        raise NotImplementedError

    @property
    def answer_columns(self) -> list[str]:
        return self.columns or [str(self.column)]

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
            shorter = isinstance(self, HoltLaury) and len(columns) < self.length
            hint = f" If only the first were asked, add `rows: {len(columns)}`." * shorter
            raise WrongKey(f"{len(columns)} columns for {self.length} rows.{hint}", "columns")


class HoltLaury(PriceList):
    """A list of choices between a safer and a riskier lottery. It measures r."""

    options: ClassVar[tuple[str, str]] = ("safe", "risky")

    task: Literal["holt_laury"] = Field(description="The task.")
    coding: Literal["safe_count", "risky_count", "switch_row"] | None = Field(
        None,
        description="Required with `column`. `switch_row` is the first row after the switch, from "
        "1; someone who never switches has the number of rows plus 1.",
    )
    safe: tuple[Money, Money] = Field((2.0, 1.6), description="The safer lottery's two payoffs.")
    risky: tuple[Money, Money] = Field((3.85, 0.1), description="The riskier lottery's payoffs.")
    chances: list[Chance] = Field(
        [row / 10 for row in range(1, 11)],
        min_length=1,
        max_length=MAX_ROWS,
        description="For each row, the chance of both lotteries' first payoff.",
    )
    lotteries: list[LotteryPair] | None = Field(
        None,
        min_length=1,
        max_length=MAX_ROWS,
        description="Any other list, row by row, replacing `safe`, `risky` and `chances`.",
    )
    rows: int | None = Field(None, ge=1, description="Use only this many rows, from the top.")

    @property
    def pairs(self) -> list[tuple[list[tuple[float, float]], ...]]:
        """For each row, the safe and the risky lottery as (payoff, chance) pairs."""
        if self.lotteries:
            listed = [(row.safe, row.risky) for row in self.lotteries[: self.rows]]
            return [tuple(list(lottery.items()) for lottery in row) for row in listed]
        return [
            tuple(
                [(first, chance), (other, 1 - chance)] for first, other in (self.safe, self.risky)
            )
            for chance in self.chances[: self.rows]
        ]

    @property
    def length(self) -> int:
        return len(self.pairs)

    @model_validator(mode="after")
    def _check_payoffs(self) -> Self:
        if self.rows and self.rows > self.length:
            raise WrongKey(f"the list has only {self.length} rows.", "rows")
        for key in ("safe", "risky", "chances") if self.lotteries else ():
            if getattr(self, key) != HoltLaury.model_fields[key].default:
                raise WrongKey(f"give either `lotteries` or `{key}`.", key)
        self.check_losses(pay for row in self.pairs for lottery in row for pay, _ in lottery)
        return self


class TimeList(PriceList):
    """A list of choices between a sooner and a later sum. It measures the discount rate."""

    options: ClassVar[tuple[str, str]] = ("sooner", "later")
    default_scale: ClassVar[Scale] = "log"

    task: Literal["time_list"] = Field(description="The task.")
    coding: Literal["sooner_count", "later_count", "switch_row"] | None = Field(
        None, description="Required with `column`. `switch_row` is as in `holt_laury`."
    )
    sooner: ByRow = Field(description="The sooner sum, or one for each row.")
    later: ByRow = Field(description="The later sum, or one for each row.")
    delay: ByRow = Field(
        [1.0], description="Periods between the two, or one for each row. The rate is per period."
    )
    risk: str | None = Field(
        None,
        description="An earlier preference, r, that curves utility, so that the bounds move with "
        "each person's r. It needs `wealth`, which then applies to that task too.",
    )

    @property
    def length(self) -> int:
        return max(len(self.sooner), len(self.later), len(self.delay))

    @model_validator(mode="after")
    def _check_sums(self) -> Self:
        for key in ("sooner", "later", "delay"):
            if len(getattr(self, key)) not in (1, self.length):
                raise WrongKey(f"give one number, or one for each of {self.length} rows.", key)
        if not self.risk:
            if self.wealth:
                raise WrongKey("wealth matters only with curved utility: add `risk`.", "wealth")
            return self
        if not self.wealth:
            raise WrongKey("add `wealth`, above 0. The result depends on it strongly.", "risk")
        if self.cutoffs or self.limits or set(self.delay) != {1}:
            raise WrongKey("it cannot be combined with `cutoffs`, `limits` or `delay`.", "risk")
        if len(set(self.sooner)) > 1 and len(set(self.later)) > 1:
            raise WrongKey("either `sooner` or `later` must be the same in every row.", "risk")
        return self
