"""The keys of a preference: its population, and the tasks that measured it."""

import keyword
import re
from collections import Counter
from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, ValidationInfo, model_validator

from prefreg.keys import Chance, Section, WrongKey, as_keyword, suggest
from prefreg.tasks import AnyTask, kind_of, task_from
from prefreg.tasks.reading import Scale
from prefreg.tasks.task import Task

# How a formula writes a preference on each log scale.
LOG_TERMS = {"log": "log({})", "log1m": "log(1 - {})"}
# The preference that each key of a task's `depends_on` must name.
_NAMED = {"risk": "r", "discount": "delta"}


class Population(Section):
    """How a preference is spread across people."""

    distribution: Literal["normal", "student_t"] = Field(
        "normal", description="Shape of the population. All preferences share one."
    )
    scale: Scale | None = Field(
        None,
        description="What has that shape: the preference, its log, or log(1 - preference). "
        "Each task has its own default, and the first measure's applies.",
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
        description="For each measure's name, a task's keys. The first sets the units. With one "
        "task, write its keys here in place of `measures`.",
    )
    missing: Literal["drop", "keep"] = Field(
        "drop",
        description="People with no answer to any measure. `keep` allows them any value of the "
        "preference, and uses the answered rows of a partly filled list.",
    )
    reliability: Annotated[Chance, Field(gt=0)] | None = Field(
        None,
        description="For a task that is alone, or that nobody did with another: the share of its "
        "variance, given the covariates, that is the preference and not noise. A test-retest "
        "correlation estimates it.",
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
            if "task" in map(as_keyword, given):
                raise WrongKey(
                    "beside `measures`, a task's keys go under a measure's name.", "task"
                )
            return given
        known = [*cls.model_fields, *kind_of(given).model_fields]
        for key in given:
            if as_keyword(key) not in known:
                raise WrongKey(f"unknown key. {suggest(as_keyword(key), known)}", str(key))
        own = {key: given[key] for key in given if as_keyword(key) in cls.model_fields}
        task = task_from({key: given[key] for key in given if key not in own})
        return own | {"measures": {task.task: task}}

    @model_validator(mode="after")
    def _check_measures(self) -> Self:
        if not self.first.direction_known:
            raise ValueError(
                f"a `{self.first.task}` item has no units. List it under `measures`, after a task "
                "that sets them."
            )
        for column, count in Counter(self.answer_columns).items():
            if count > 1:
                raise ValueError(f"the column '{column}' is used twice.")
        return self

    @model_validator(mode="after")
    def _check_limits(self) -> Self:
        if self.limits and not self.limits[0] < self.limits[1]:
            raise WrongKey("the lower limit must come first.", "limits")
        if self.limits and self.first.depends_on:
            raise WrongKey("bounds that move with another preference cannot have limits.", "limits")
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
        """The data columns that hold a person's answers, leaving aside rows of decisions."""
        tasks = [task for task in self.measures.values() if not task.decisions]
        return [column for task in tasks for column in task.answer_columns]

    @property
    def parameter_columns(self) -> list[str]:
        """The columns that stand for those tasks' numbers."""
        tasks = [task for task in self.measures.values() if not task.decisions]
        return [column for task in tasks for column in task.parameter_columns]

    def scale_of(self, measure: str) -> Scale:
        """The scale on which a measure shows the preference, with its noise."""
        is_first = measure == next(iter(self.measures))
        return self.scale if is_first else self.measures[measure].default_scale

    def path_to(self, measure: str) -> tuple[str, ...]:
        """The keys between the preference's name and a measure's own keys."""
        return () if list(self.measures) == [self.first.task] else ("measures", measure)


def _linked(
    given: dict[str, ElicitedPreference], study: ValidationInfo
) -> dict[str, ElicitedPreference]:
    """Settles what depends on the formula, or on another preference."""
    linked: dict[str, ElicitedPreference] = {}
    for name, preference in given.items():
        if not name.isidentifier() or keyword.iskeyword(name):
            raise WrongKey("give the preference a plain name, such as r or delta.", name)
        for measure, task in preference.measures.items():
            path = (name, *preference.path_to(measure))
            for key, other in task.depends_on.items():
                if other not in linked or linked[other].first.preference not in (_NAMED[key], ""):
                    raise WrongKey(f"name a {key} preference that is defined above.", *path, key)
                if key == "discount":
                    _check_same_utility(linked[other], task, path)
                if key == "risk":
                    linked[other] = _sharing_wealth(linked[other], task, path)
        linked[name] = _with_scale(preference, name, study.data.get("formula", ""))
    return linked


def _with_scale(preference: ElicitedPreference, name: str, formula: str) -> ElicitedPreference:
    logged = bool(re.search(rf"\b(?:log|ln)\s*\(\s*`?{name}`?\s*\)", formula))
    scale = preference.population.scale or preference.first.population_scale(logged)
    if scale == preference.scale:
        return preference
    population = preference.population.model_copy(update={"scale": scale})
    return preference.model_copy(update={"population": population})


def _check_same_utility(discount: ElicitedPreference, task: Task, path: tuple[str, ...]) -> None:
    """Curvature in one list of the two would pass for present bias."""
    if discount.first.preference and (
        discount.first.depends_on.get("risk") != task.depends_on.get("risk")
    ):
        raise WrongKey("give both time lists the same `risk` and `wealth`.", *path, "discount")
    if discount.scale != "log":
        raise WrongKey("that preference needs `population: {scale: log}`.", *path, "discount")


def _sharing_wealth(
    risk: ElicitedPreference, task: Task, path: tuple[str, ...]
) -> ElicitedPreference:
    try:
        measures = {name: each.sharing_wealth_with(task) for name, each in risk.measures.items()}
    except ValueError as error:
        raise WrongKey(str(error), *path, "wealth") from None
    return risk.model_copy(update={"measures": measures})


Preferences = Annotated[dict[str, ElicitedPreference], AfterValidator(_linked)]
