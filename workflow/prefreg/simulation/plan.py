"""The keys of a plan file, and the study and the truth that each of its candidates stands for."""

from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, field_validator, model_validator

from prefreg.families import FAMILIES
from prefreg.keys import (
    ONE_OR_MORE,
    Money,
    Positive,
    Section,
    WrongKey,
    as_keyword,
    tidy_section,
)
from prefreg.study.load import study_from, validated
from prefreg.study.preference import LOG_TERMS
from prefreg.study.sampling import Sampling
from prefreg.study.schema import Study
from prefreg.study.text import read_yaml
from prefreg.tasks import AnyTask, kind_of
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Task

# How answers are recorded and analysed is the plan's own business.
_RECORDING = {"column", "columns", "coding", "codes", "row", "where"}
_UNSIMULATED = {
    "inconsistent",
    "dominated",
    "missing",
    "rounding",
    "cutoffs",
    "limits",
    "population",
}


def _with_column(given: Any) -> Any:
    """A study's task keys, from those that describe the payoffs."""
    if not isinstance(given, Mapping):
        return given
    keys = {as_keyword(key): value for key, value in given.items()}
    recording = kind_of(keys).planned_keys()
    for key in sorted(keys.keys() & (_RECORDING | _UNSIMULATED)):
        raise WrongKey("leave it out. A plan takes only a task's payoffs and wealth.", key)
    return keys | recording


def _without_columns(task: Task) -> Task:
    for name in task.parameter_columns:
        raise ValueError(f"a plan has no data. Give a number in place of '{name}'.")
    return task


PlannedTask = Annotated[AnyTask, BeforeValidator(_with_column), AfterValidator(_without_columns)]


class AssumedPopulation(Section):
    """A normal population of the preference, or of its log."""

    mean: float = Field(ge=-20, le=20)
    sd: float = Field(gt=0, le=10)
    scale: Scale = "identity"


class OtherPreference(Section):
    """A preference with which a candidate's bounds move. It has no effect on the outcome."""

    measure: PlannedTask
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
    tasks: dict[str, PlannedTask] = Field(min_length=1, max_length=7)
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
        if len({task.preference for task in self.tasks.values()}) > 1:
            raise WrongKey("they measure different preferences.", "tasks")
        if self.preference in self.given:
            raise WrongKey("that is the preference of the candidates.", "given", self.preference)
        populations: list[tuple[Task, AssumedPopulation, tuple[str, ...]]]
        populations = [(task, self.population, ()) for task in self.tasks.values()]
        populations += [(o.measure, o.population, ("given", n)) for n, o in self.given.items()]
        for task, population, path in populations:
            if task.preference != "r" and population.scale != "log":
                problem = f"{task.preference} is positive, and needs `scale: log`."
                raise WrongKey(problem, *path, "population")
            for other in set(task.depends_on.values()) - self.given.keys():
                raise WrongKey(f"describe {other} and its task under `given`.", *path or ["tasks"])
        return self

    @property
    def preference(self) -> str:
        return next(iter(self.tasks.values())).preference

    @property
    def term(self) -> str:
        """The regressor whose coefficient is `effect`."""
        return LOG_TERMS.get(self.population.scale, "{}").format(self.preference)

    @property
    def truth(self) -> dict[str, float]:
        """The assumptions, as the model's parameters."""
        outcome, population = self.outcome, self.population
        constant = outcome.intercept - self.effect * population.mean
        truth = {
            self.term: self.effect,
            f"mean({self.preference})": population.mean,
            f"sd({self.preference})": population.sd,
        }
        for name, other in self.given.items():
            truth |= {f"mean({name})": other.population.mean, f"sd({name})": other.population.sd}
        if outcome.cuts:
            return truth | {f"cut[{k}]": cut - constant for k, cut in enumerate(outcome.cuts, 1)}
        return truth | {"Intercept": constant} | ({"sigma": outcome.sigma} if outcome.sigma else {})

    def study(self, task: Task) -> Study:
        """The analysis that a researcher would run, with the default priors."""
        preferences = {
            name: _analysed(other.measure, other.population) | {"column": f"{name} choice"}
            for name, other in self.given.items()
        }
        cuts = self.outcome.cuts
        return study_from(
            {
                "formula": f"y ~ {self.term}",
                "family": self.outcome.family,
                "outcome": {"levels": cuts and list(range(1, len(cuts) + 2))},
                "preferences": preferences | {self.preference: _analysed(task, self.population)},
                "sampling": self.sampling.model_dump(),
            }
        )


def _analysed(task: Task, population: AssumedPopulation) -> dict[str, Any]:
    return task.model_dump() | {"population": {"scale": population.scale}}


def load_plan(path: Path) -> Plan:
    """Read and check a plan file."""
    keys, places = read_yaml(path)
    return validated(Plan, keys, {**places, (): str(path)})
