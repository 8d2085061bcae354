"""Which effect a number is. Its name in tables and files is derived from this record."""

from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

ONE_SD = "sd"


class Estimand(BaseModel):
    """A marginal effect of a variable, or a part of the gap between its two groups."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    variable: str  # a column, a preference's regressor, or a computed factor
    level: str | None = None  # of a categorical variable, against its first
    contrast: str | None = None  # the two values compared, as "1 - 0"; None for a derivative
    change: str | None = None  # in a preference: `ONE_SD`, or as in "0 to 1"
    by: str | None = None  # averaged over the rows where this column...
    group: str | None = None  # ...has this value
    versus: str | None = None  # less the same effect in this other group
    outcome: str | None = None  # on the probability that this ordered outcome...
    category: str | None = None  # ...is in this category
    gap: Literal["whole", "explained", "share"] | None = None

    @property
    def label(self) -> str:
        """The name, where it goes without saying that it is a marginal effect."""
        if self.gap:
            return f"gap:{self.variable}" + ("" if self.gap == "whole" else f"|{self.gap}")
        label = self.variable if self.level is None else f"{self.variable}[T.{self.level}]"
        label += "" if self.change is None else f"[{self.change}]"
        group = self.group if self.versus is None else f"{self.group} vs {self.versus}"
        conditions = ((self.by, group), (self.outcome, self.category))
        return label + "".join(f"|{key}={value}" for key, value in conditions if value is not None)

    @property
    def name(self) -> str:
        """As in `mfx:female`, `mfx:r|female=1` and `gap:female|explained`."""
        return self.label if self.gap else f"mfx:{self.label}"

    def replace(self, **fields: str | None) -> Self:
        """A copy with other values of some fields."""
        return self.model_copy(update=fields)
