"""Writes docs/study-files.md from the schema: python -m prefreg.study.reference > that file."""

import inspect
import json
from collections.abc import Collection

from pydantic import BaseModel
from pydantic.fields import FieldInfo

from prefreg.keys import keywords
from prefreg.study.data_file import DataFile
from prefreg.study.preference import ElicitedPreference, Population
from prefreg.study.presentation import TableKeys
from prefreg.study.sampling import Sampling
from prefreg.study.schema import Contrast, OutcomeKeys, Study
from prefreg.tasks import TASKS
from prefreg.tasks.holt_laury import LotteryPair
from prefreg.tasks.task import Task

_OPENING = """\
<!-- Generated: python -m prefreg.study.reference > docs/study-files.md -->
# Study files

A study file is YAML in UTF-8, and its name is the study's name. `prefreg check` validates one.

```yaml
data: contest.dta
formula: entered ~ log(r) + female
family: logit
preferences:
  r:
    task: gneezy_potters
    column: invested
    endowment: 50
    multiple: 3
    win_chance: 0.5
```

`based_on: other.yaml` starts from another study file. Sections are merged key by key, and `null`
removes a key. Letter case does not matter in column names or values. `Yes` and `No` are words.
Indent with spaces, and put quotes around a value that starts with a backtick or `!`, or holds ` #`.
A file may have 250,000 bytes and 10,000 values.
See also [tasks](tasks.md), [data files](data-files.md) and [the model](model.md).

## Expressions

`derive`, `keep` and the terms of a [formula](regression.md#formulas) share one language.

```yaml
derive:
  female: gender == "F"
keep:
  - age >= 18 and cohort not in ["pilot", "test"]
```

| Kind | Available |
|---|---|
| Names | `age`, `player.age`; any other name in backticks |
| Arithmetic | `+ - * / % ^`, `log`, `log2`, `log10`, `log1p`, `exp`, `sqrt`, `arcsinh`, `logit` |
| Size | `abs`, `round`, `floor`; by the mean and SD, `center`, `scale`, `standardize` |
| Within a row | `min(a, b)`, `max(a, b)`, `ifelse(test, a, b)`, `paste(a, b)` |
| Across rounds | `lag(x)`, `lag(x, 2)`, `lag(x, order_by=day)` |
| Conditions | `== != < <= > >=`, `in`, `not in`, `and`, `or`, `not`, `missing(x)`, or as in R |
| Text | `"in quotes"`, which also matches a value label; `number(x)` reads 7 from `7 (Often)` |

Missing values behave as in R. A comparison with one is missing, except for `in`, and `keep` drops
a row whose condition is missing. A quoted word that its column never holds is an error. If both
files have a column and disagree, write `data.x` or `rounds.x`. `paste` joins at most 200
characters.
"""


def _default(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    if field.default_factory or isinstance(field.default, BaseModel):
        return ""
    if field.default in (None, "", [], {}):
        return ""
    return f"`{json.dumps(field.default).strip('"')}`"


def _section(title: str, model: type[BaseModel], without: Collection[str] = ()) -> str:
    lines = [f"## {title}", "", "| Key | Default | Meaning |", "|---|---|---|"]
    for name, field in model.model_fields.items():
        if name not in without:
            words = ", ".join(f"`{word}`" for word in keywords(field.annotation))
            meaning = f"{field.description}{f' One of {words}.' * bool(words)}".replace("|", r"\|")
            lines.append(f"| `{field.alias or name}` | {_default(field)} | {meaning} |")
    return "\n".join(lines) + "\n"


def _inherited(kind: type[Task]) -> set[str]:
    """Keys that a base class describes, or that a subclass will."""
    own = inspect.get_annotations(kind)
    fields = kind.model_fields.items()
    return {name for name, field in fields if name not in own or not field.description}


def _heading(kind: type[Task]) -> str:
    names = [name for name, task in TASKS.items() if issubclass(task, kind)]
    return f"Shared by {', '.join(f'`{n}`' for n in names)}" if names[1:] else f"`task: {names[0]}`"


def reference_page() -> str:
    """The reference for study files, in Markdown."""
    # Keys that several tasks inherit are listed once.
    shared = dict.fromkeys(
        base
        for task in TASKS.values()
        for base in reversed(task.__mro__[1:])
        if issubclass(base, Task)
    )
    tasks = [
        _section(_heading(kind), kind, _inherited(kind))
        for kind in (*shared, *TASKS.values())
        if kind.model_fields.keys() - _inherited(kind)
    ]
    sections = [
        _OPENING,
        _section("Top level", Study, {"name", "formula_comment"}),
        _section("`data`, `rounds`, `decisions` and `covariates`", DataFile, {"below"}),
        _section("`outcome`", OutcomeKeys),
        _section("Every preference", ElicitedPreference),
        _section("A preference's `population`", Population),
        *tasks,
        _section("A row of `lotteries`", LotteryPair),
        _section("A contrast in `effects`", Contrast),
        _section("`table`", TableKeys),
        _section("`sampling`", Sampling),
    ]
    return "\n".join(sections)


if __name__ == "__main__":
    print(reference_page(), end="")
