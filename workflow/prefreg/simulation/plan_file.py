"""The keys of a plan file, and the study and the truth that each of its candidates stands for."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from prefreg.families import FAMILIES
from prefreg.keys import (
    ONE_OR_MORE,
    Money,
    Positive,
    Section,
    WrongKey,
    tidy_section,
)
from prefreg.simulation.candidates import AssumedPopulation, Candidate
from prefreg.study.load import study_from, validated
from prefreg.study.preference import LOG_TERMS
from prefreg.study.sampling import Sampling
from prefreg.study.schema import Study
from prefreg.study.text import read_yaml


class OtherPreference(Section):
    """A preference with which a candidate's bounds move. It has no effect on the outcome."""

    measure: Candidate
    population: AssumedPopulation


class AssumedOutcome(Section):
    """The outcome of someone whose preference is the population's mean."""

    family: Literal["logit", "probit", "ordered_logit", "ordered_probit", "linear"]
    intercept: Money = 0.0
    sigma: Positive | None = None
    cuts: list[Money] | None = Field(None, min_length=1, max_length=20)

    @model_validator(mode="after")
    def _check_family(self) -> Self:
        family = FAMILIES[self.family]
        for key, needed in (("sigma", not family.categorical), ("cuts", family.ordered)):
            if needed and getattr(self, key) is None:
                raise ValueError(f"family {self.family} needs `{key}`.")
            if not needed and getattr(self, key) is not None:
                raise WrongKey(f"it does not apply to family {self.family}.", key)
        if self.cuts and self.cuts != sorted(set(self.cuts)):
            raise WrongKey("they must increase.", "cuts")
        return self


class Plan(Section):
    """Candidate tasks and sample sizes, and what is assumed of the people."""

    title: str | None = None
    tasks: dict[str, Candidate] = Field(min_length=1, max_length=7)
    people: Annotated[list[Annotated[int, Field(ge=10, le=20_000)]], ONE_OR_MORE] = Field(
        min_length=1, max_length=12
    )
    population: AssumedPopulation
    given: dict[str, OtherPreference] = Field({}, max_length=2)
    outcome: AssumedOutcome
    effect: Money
    replications: int = Field(100, ge=2, le=2000)
    sampling: Sampling = Sampling.model_validate({"ess": 400, "chains": 2})

    @field_validator("people")
    @classmethod
    def _in_order(cls, people: list[int]) -> list[int]:
        return sorted(set(people))

    @field_validator("sampling", mode="before")
    @classmethod
    def _over_defaults(cls, given: Any) -> Any:
        given = tidy_section(Sampling, given)
        default = cls.model_fields["sampling"].default.model_dump()
        return default | given if isinstance(given, dict) else given

    @model_validator(mode="after")
    def _check_tasks(self) -> Self:
        if self.preference in self.given:
            raise WrongKey("that is the preference of the candidates.", "given", self.preference)
        tasks = [each.task for one in self.tasks.values() for each in one.measures.values()]
        if {task.preference for task in tasks} - {"", self.preference}:
            raise WrongKey("they measure different preferences.", "tasks")
        for candidate in self.tasks.values():
            self._check_candidate(candidate, self.population)
        for name, other in self.given.items():
            self._check_candidate(other.measure, other.population, "given", name)
        return self

    def _check_candidate(self, one: Candidate, population: AssumedPopulation, *path: str) -> None:
        if (name := one.first.task.preference) != "r" and population.scale != "log":
            raise WrongKey(f"{name} is positive, and needs `scale: log`.", *path, "population")
        for measure in one.measures.values():
            for other in set(measure.task.depends_on.values()) - self.given.keys():
                raise WrongKey(f"describe {other} and its task under `given`.", *path or ["tasks"])
        one.truth(name, population)  # refuses a task that cannot show such people

    @property
    def preference(self) -> str:
        return next(iter(self.tasks.values())).first.task.preference

    @property
    def term(self) -> str:
        """The regressor whose coefficient is `effect`."""
        return LOG_TERMS.get(self.population.scale, "{}").format(self.preference)

    def truth(self, candidate: Candidate) -> dict[str, float]:
        """The assumptions, as the model's parameters."""
        outcome = self.outcome
        constant = outcome.intercept - self.effect * self.population.mean
        truth = {self.term: self.effect} | candidate.truth(self.preference, self.population)
        for name, other in self.given.items():
            truth |= other.measure.truth(name, other.population)
        if outcome.cuts:
            return truth | {f"cut[{k}]": cut - constant for k, cut in enumerate(outcome.cuts, 1)}
        return truth | {"Intercept": constant} | ({"sigma": outcome.sigma} if outcome.sigma else {})

    def study(self, candidate: Candidate) -> Study:
        """The analysis that a researcher would run, with the default priors."""
        preferences = {
            name: other.measure.keys(other.population, f"choice for {name}")
            for name, other in self.given.items()
        }
        cuts = self.outcome.cuts
        return study_from(
            {
                "formula": f"y ~ {self.term}",
                "family": self.outcome.family,
                "outcome": {"levels": cuts and list(range(1, len(cuts) + 2))},
                "preferences": preferences
                | {self.preference: candidate.keys(self.population, "choice")},
                "sampling": self.sampling.model_dump(),
            }
        )


def load_plan(path: Path) -> Plan:
    """Read and check a plan file."""
    keys, places = read_yaml(path)
    return validated(Plan, keys, {**places, (): str(path)})
