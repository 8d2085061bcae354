"""The staircase for risk of the Global Preferences Survey (Falk et al., 2018)."""

from typing import Literal

from pydantic import Field

from prefreg.keys import Money
from prefreg.tasks.certainty_equivalent import CertaintyEquivalent
from prefreg.tasks.lottery_list import Prizes
from prefreg.tasks.sighting import Hint, Sighting
from prefreg.tasks.staircase import NAMES, Staircase
from prefreg.tasks.varying import ByRow


class RiskStaircase(Staircase):
    """A lottery against a sure sum that rises after a risky choice, and falls after a safe one."""

    preference = CertaintyEquivalent.preference
    options = CertaintyEquivalent.options

    task: Literal["risk_staircase"]
    lottery: Prizes = Field({300.0: 0.5, 0.0: 0.5}, description="`{payoff: chance, ...}`.")
    sure: ByRow[Money] = Field(
        [10.0 * step for step in range(1, 32)], description="Every sure sum, in rising order."
    )

    @property
    def amounts(self) -> list[float]:
        return self.sure

    def as_list(self) -> CertaintyEquivalent:
        keys = {"task": "certainty_equivalent", "column": "count", "coding": "risky_count"}
        payoffs = self.model_dump(include={"lottery", "sure", "wealth"})
        return CertaintyEquivalent.model_validate(keys | payoffs)

    @classmethod
    def recognise(cls, seen: Sighting) -> list[Hint] | None:
        if not (seen.mentions(NAMES) and seen.mentions(r"risk\w*") and seen.counts_up_to(32)):
            return None
        return [("# sure: [10, 20, ..., 310]", "CHECK: against 300 or 0; position 1 is the safest")]
