"""Tasks turn choices into cells of the preference's line. Each is a module and a line here.

Every study file loads these modules, so only `measure` imports pandas.
"""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import PlainValidator, SerializeAsAny

from prefreg.keys import WrongKey, as_keyword, suggest
from prefreg.tasks import (
    bomb,
    bounds,
    eckel_grossman,
    gneezy_potters,
    holt_laury,
    survey,
    time_list,
)
from prefreg.tasks.task import Task

# `prefreg init` gives a column to the first task that recognises it.
TASKS: dict[str, type[Task]] = {
    "bret": bomb.Bomb,
    "gneezy_potters": gneezy_potters.GneezyPotters,
    "time_list": time_list.TimeList,
    "holt_laury": holt_laury.HoltLaury,
    "eckel_grossman": eckel_grossman.EckelGrossman,
    "survey": survey.Survey,
    "interval": bounds.Bounds,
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
