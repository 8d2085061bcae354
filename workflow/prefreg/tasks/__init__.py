"""Tasks turn choices into cells of the preference's line. Each is a module and a line here.

Every study file loads these modules, so only `measure` imports pandas.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import PlainValidator, SerializeAsAny

from prefreg.keys import WrongKey, as_keyword, suggest
from prefreg.tasks.bomb import Bomb
from prefreg.tasks.bounds import Bounds
from prefreg.tasks.certainty_equivalent import CertaintyEquivalent
from prefreg.tasks.eckel_grossman import EckelGrossman
from prefreg.tasks.gneezy_potters import GneezyPotters
from prefreg.tasks.holt_laury import HoltLaury
from prefreg.tasks.loss_aversion import LossAversion
from prefreg.tasks.present_bias import PresentBias
from prefreg.tasks.probability_equivalent import ProbabilityEquivalent
from prefreg.tasks.risk_staircase import RiskStaircase
from prefreg.tasks.survey import Survey
from prefreg.tasks.task import Task
from prefreg.tasks.time_list import TimeList
from prefreg.tasks.time_staircase import TimeStaircase

# `prefreg init` gives a column to the first task that recognises it.
TASKS: dict[str, type[Task]] = {
    "bret": Bomb,
    "risk_staircase": RiskStaircase,
    "time_staircase": TimeStaircase,
    "gneezy_potters": GneezyPotters,
    "present_bias": PresentBias,
    "time_list": TimeList,
    "loss_aversion": LossAversion,
    "probability_equivalent": ProbabilityEquivalent,
    "certainty_equivalent": CertaintyEquivalent,
    "holt_laury": HoltLaury,
    "eckel_grossman": EckelGrossman,
    "survey": Survey,
    "interval": Bounds,
}


def kind_of(keys: Any) -> type[Task]:
    """The class that the key `task` names."""
    given = keys.items() if isinstance(keys, Mapping) else ()
    name = next((value for key, value in given if as_keyword(key) == "task"), None)
    if name is None:
        raise ValueError(f"add `task`, indented under this line. {suggest('', TASKS)}")
    if as_keyword(name) not in TASKS:
        raise WrongKey(f"'{name}' is not a task. {suggest(name, TASKS)}", "task")
    return TASKS[as_keyword(name)]


def task_from(keys: Any) -> Task:
    """The task that these keys describe."""
    return keys if isinstance(keys, Task) else kind_of(keys).model_validate(keys)


AnyTask = Annotated[Task, PlainValidator(task_from), SerializeAsAny()]
