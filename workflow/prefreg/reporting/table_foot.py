"""What a regression table says about each of its columns: the heading, and the rows at the foot."""

from collections.abc import Mapping, Sequence
from typing import Any

from prefreg.reporting.fitted import Fit
from prefreg.reporting.quantities import Quantity
from prefreg.reporting.wording import Wording

_SHORT_TITLE = 32
# The rest are called by their keywords.
_PROPER_NAMES = {
    "holt_laury": "Holt–Laury",
    "eckel_grossman": "Eckel–Grossman",
    "gneezy_potters": "Gneezy–Potters",
    "bret": "Bomb task",
    "probit_approx": "Probit",
}


def headings(fits: Sequence[Fit]) -> list[str]:
    """A heading that a study only inherits from its neighbour would not tell them apart."""
    found: list[str] = []
    for fit in fits:
        title = fit.study.title if len(fit.study.title) <= _SHORT_TITLE else ""
        stated = fit.study.study.get("table", {}).get("heading")
        found.append(next((x for x in (stated, title) if x and x not in found), fit.study.name))
    return found


def foot_rows(
    fits: Sequence[Fit],
    wordings: Sequence[Wording],
    quantities: Sequence[Sequence[Quantity]],
    fold: Mapping[str, Sequence[str]],
) -> list[list[str]]:
    rows = [
        [label, *("Yes" if any(q.involves(names) for q in own) else "No" for own in quantities)]
        for label, names in fold.items()
    ]
    sections = [_model, _tasks, _counts]
    for columns in ([*map(section, fits, wordings)] for section in sections):
        labels = dict.fromkeys(label for column in columns for label in column)
        rows += [[label, *(column.get(label, "") for column in columns)] for label in labels]
    return rows


def _model(fit: Fit, wording: Wording) -> dict[str, str]:
    family = fit.study.family
    return {"Outcome": wording.variable(fit.outcome)} | (
        {"Model": _in_words(family)} if family else {}
    )


def _tasks(fit: Fit, wording: Wording) -> dict[str, str]:
    def named(task: Mapping[str, Any]) -> str:
        own = "Stated bounds" if task["task"] == "interval" else _in_words(task["task"])
        return wording.stated(task["task"]) or own

    preferences = fit.study.study.get("preferences", {})
    return {
        "Task" + f": {wording.variable(name)}" * (len(preferences) > 1): ", ".join(
            map(named, keys.get("measures", {name: keys}).values())  # older records are flat
        )
        for name, keys in preferences.items()
    }


def _counts(fit: Fit, wording: Wording) -> dict[str, str]:
    counts = {"People": fit.record.people, "Observations": fit.record.n}
    counts |= {f"Groups: {wording.variable(name)}": n for name, n in fit.sample.groups.items()}
    return {label: f"{count:,}" for label, count in counts.items()}


def _in_words(keyword: str) -> str:
    return _PROPER_NAMES.get(keyword, keyword.replace("_", " ").capitalize())
