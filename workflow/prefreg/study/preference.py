"""The keys of a preference: its population, and the tasks that measured it."""

import keyword
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from prefreg.keys import Section, WrongKey, as_keyword, suggest
from prefreg.tasks import AnyTask, kind_of, task_from
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Task

# How a formula writes a preference on each log scale.
LOG_TERMS = {"log": "log({})", "log1m": "log(1 - {})"}


class Population(Section):
    """How a preference is spread across people."""

    distribution: Literal["normal", "student_t"] = Field(
        "normal", description="Shape of the population. All preferences share one."
    )
    scale: Scale | None = Field(
        None,
        description="What has that shape: the preference, its log, or log(1 - preference). "
        "Each task has its own default.",
    )
    mean: str | None = Field(
        None,
        description="Right-hand side of a formula for the population's mean; `1` is a constant. "
        "By default, the formula's person-level covariates.",
    )
    jacobian: bool = Field(
        True,
        description="`false` leaves out a log scale's Jacobian. That is an error, offered only to "
        "reproduce published results.",
    )


class ElicitedPreference(Section):
    """A preference's keys. With one measure, that task's keys may stand among them."""

    measures: dict[str, AnyTask] = Field(
        min_length=1,
        description="For each measure's name, a task's keys. The first sets the units.",
    )
    missing: Literal["drop", "keep"] = Field(
        "drop",
        description="People with no answer. `keep` allows them any value of the preference, and "
        "uses the answered rows of a partly filled list.",
    )
    limits: tuple[float, float] | None = Field(
        None, description="Lowest and highest value of the preference; they close open intervals."
    )
    population: Population = Field(
        default_factory=lambda: Population.model_validate({}),
        description="How the preference is spread across people.",
    )

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and "measures" in map(as_keyword, given):
            return given
        known = [*cls.model_fields, *kind_of(given).model_fields]
        for key in given:
            if as_keyword(key) not in known:
                raise WrongKey(f"unknown key. {suggest(as_keyword(key), known)}", str(key))
        own = {key: given[key] for key in given if as_keyword(key) in cls.model_fields}
        task = task_from({key: given[key] for key in given if key not in own})
        return own | {"measures": {task.task: task}}

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.limits and not self.limits[0] < self.limits[1]:
            raise WrongKey("the lower limit must come first.", "limits")
        if self.limits and self.first.depends_on:
            raise WrongKey("bounds that move with `risk` cannot have limits.", "limits")
        return self

    @property
    def first(self) -> Task:
        """The task that sets the units."""
        return next(iter(self.measures.values()))

    @property
    def scale(self) -> Scale:
        """The population's scale, stated or by default."""
        return self.population.scale or self.first.default_scale

    @property
    def answer_columns(self) -> list[str]:
        """The data columns that hold the answers to all its tasks."""
        return [column for task in self.measures.values() for column in task.answer_columns]

    def path_to(self, measure: str) -> tuple[str, ...]:
        """The keys between the preference's name and a measure's own keys."""
        return () if list(self.measures) == [self.first.task] else ("measures", measure)


def _linked(given: dict[str, ElicitedPreference]) -> dict[str, ElicitedPreference]:
    """Risk tasks take the wealth of the tasks whose cut-offs move with them."""
    linked: dict[str, ElicitedPreference] = {}
    for name, preference in given.items():
        if not name.isidentifier() or keyword.iskeyword(name):
            raise WrongKey("give the preference a plain name, such as r or delta.", name)
        for measure, task in preference.measures.items():
            if risk := task.depends_on:
                path = (name, *preference.path_to(measure))
                linked[risk] = _sharing_wealth(linked.get(risk), task, path)
        linked[name] = preference
    return linked


def _sharing_wealth(
    risk: ElicitedPreference | None, task: Task, path: tuple[str, ...]
) -> ElicitedPreference:
    if risk is None or risk.first.preference not in ("r", ""):
        raise WrongKey("name a risk preference that is defined above this one.", *path, "risk")
    try:
        measures = {name: each.sharing_wealth_with(task) for name, each in risk.measures.items()}
    except ValueError as error:
        raise WrongKey(str(error), *path, "wealth") from None
    return risk.model_copy(update={"measures": measures})


Preferences = Annotated[dict[str, ElicitedPreference], AfterValidator(_linked)]
