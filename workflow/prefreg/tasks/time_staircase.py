"""The staircase for time of the Global Preferences Survey (Falk et al., 2018)."""

from typing import Literal

from pydantic import Field

from prefreg.keys import Positive
from prefreg.tasks import time_list
from prefreg.tasks.reading import Scale
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.staircase import NAMES, Staircase
from prefreg.tasks.time_list import TimeList
from prefreg.tasks.varying import ByRow, OrColumn

# Yearly returns of 3%, 6%, ... 93%, compounded twice a year and rounded.
_LATER = [float(round(100 * (1 + 0.015 * step) ** 2)) for step in range(1, 32)]


class TimeStaircase(Staircase):
    """A sum today against a later one that rises after an impatient choice, and otherwise falls."""

    preference = TimeList.preference
    options = TimeList.options
    cutoff_at = staticmethod(TimeList.cutoff_at)

    task: Literal["time_staircase"]
    sooner: OrColumn[Positive] = Field(100.0, description="The sum today.")
    later: ByRow[Positive] = Field(_LATER, description="Every later sum, in rising order.")
    delay: OrColumn[Positive] = Field(1.0, description="Periods between the two; one is a year.")
    risk: str | None = Field(None, description="As in `time_list`.")

    @property
    def amounts(self) -> list[float]:
        return self.later

    @property
    def default_scale(self) -> Scale:
        return "log"

    @property
    def depends_on(self) -> dict[str, str]:
        return {"risk": self.risk} if self.risk else {}

    def as_list(self) -> TimeList:
        keys = {"task": "time_list", "column": "count", "coding": "later_count"}
        payoffs = self.model_dump(include={"sooner", "later", "delay", "risk", "wealth"})
        return TimeList.model_validate(keys | payoffs)

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        timed = seen.mentions(f"time|{time_list.NAMES}")
        if not (seen.mentions(NAMES) and timed and seen.counts_up_to(32)):
            return None
        return [("# sooner: 100", "CHECK: against 103 to 215; position 1 is the least patient")]
