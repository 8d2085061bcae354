"""Brings what an earlier release stored up to today's format, in memory. Files are not changed.

To change what a file of a fit's folder means, add a function to `_TO_NEXT` under the last released
format, and test it on that release's frozen folder.
"""

import json
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from prefreg.errors import InputError
from prefreg.model.estimand import Estimand
from prefreg.study.scale_names import with_scale

FORMAT_VERSION = 2


def read_json(folder: Path, name: str) -> Any:
    """One of a fit's JSON files, in today's format."""
    return upgraded(folder, name, _stored(folder, name))


def upgraded(folder: Path, name: str, content: Any) -> Any:
    """The content of the folder's file `name`, in today's format."""
    found = _stored(folder, "fit.json").get("format_version")
    if found not in range(1, FORMAT_VERSION + 1):
        raise InputError(
            f"{folder} holds results in format {found}, and this prefreg reads formats up to "
            f"{FORMAT_VERSION}. Upgrade prefreg, or run the study again."
        )
    for version in range(found, FORMAT_VERSION):
        if migrate := _TO_NEXT[version].get(name):
            migrate(content, folder)
    return content


def _stored(folder: Path, name: str) -> Any:
    return json.loads((folder / name).read_bytes())


def _estimands_1(names: list[str], folder: Path) -> list[dict[str, Any]]:
    """Format 1 kept only each effect's name."""
    study = _stored(folder, "study.json")
    outcome = study["formula"].partition("~")[0].strip(" `")
    conditions = {
        ("outcome", "category"): outcome,
        ("by", "group"): study["study"].get("effects_by"),
    }

    def parse(name: str) -> Estimand:
        if gap := re.fullmatch(r"gap:(.*?)(?:\|(explained|share))?", name, re.DOTALL):
            return Estimand.model_validate({"variable": gap[1], "gap": gap[2] or "whole"})
        rest = name.removeprefix("mfx:")
        fields: dict[str, Any] = {}
        for keys, column in conditions.items():
            if column and f"|{column}=" in rest:
                rest, _, value = rest.rpartition(f"|{column}=")
                fields |= dict(zip(keys, (column, value), strict=True))
        if level := re.fullmatch(r"(.*?)\[T\.(.*)\]", rest, re.DOTALL):
            rest, fields["level"] = level.groups()
        return Estimand(variable=rest, **fields)

    return [parse(name).model_dump(exclude_none=True) for name in names]


def _with_scales_1(names: list[str], folder: Path) -> list[str]:
    """Format 1 called the mean of log(delta) `mean(delta)`."""
    scales = {
        each["name"]: each["scale"] for each in _stored(folder, "problem.json")["preferences"]
    }
    return [with_scale(name, scales) for name in names]


def _table_1(table: Any, folder: Path) -> None:
    names = table.columns[0]
    table[names] = _with_scales_1(table[names].tolist(), folder)


def _posterior_1(tree: Any, folder: Path) -> None:
    draws = tree.get("posterior")
    if draws is not None and "parameter" in draws:
        draws["parameter_term"] = _with_scales_1(draws["parameter_term"].values.tolist(), folder)
    if draws is not None and "effect" in draws:
        names = draws["effect_term"].values.tolist()
        draws["effect"].attrs["estimands"] = json.dumps(_estimands_1(names, folder))


def _problem_1(problem: dict[str, Any], folder: Path) -> None:
    names = [effect.pop("name") for effect in problem["effects"]]
    for effect, estimand in zip(problem["effects"], _estimands_1(names, folder), strict=True):
        effect["estimand"] = estimand
    if prior := problem.pop("random_effect_prior"):
        person = {"name": "person", "is_person": True, "group": problem["outcome"]["person"]}
        problem["groupings"] = [person | {"sd_priors": [prior]}]
    for preference in problem["preferences"]:
        _preference_1(preference)


def _preference_1(preference: dict[str, Any]) -> None:
    """Each answer keeps the cell in which it has fewest mistakes."""
    owner, mistakes = preference.pop("cell_answer"), preference.pop("mistakes")
    best = {owner[cell]: cell for cell in sorted(range(len(owner)), key=lambda c: -mistakes[c])}
    cells = [best[answer] for answer in range(len(preference.pop("answered_rows")))]
    ends = {side: preference.pop(side) for side in ("lower", "upper")}
    measure: dict[str, Any] = {
        side: [bounds[cell] for cell in cells] for side, bounds in ends.items()
    }
    measure |= {"name": preference["name"], "scale": preference["scale"]}
    if curvature := preference.pop("curvature"):
        measure["moving"] = {"task": "time_list", "given": [curvature["risk"]], "rows": []}
        for side in ends:
            sums = [curvature[f"{side}_amounts"][cell] for cell in cells]
            measure["moving"][side] = [[curvature["wealth"] + 0 * s[0], *s, 1] for s in sums]
    del preference["mistake_prior"]
    preference["measures"] = [measure | {"answer": preference.pop("answer")}]
    preference["limits"] = [min(ends["lower"]), max(ends["upper"])]


def _measurement_1(assessment: dict[str, Any] | None, folder: Path) -> None:
    """Format 1 called a task well measured on the fineness of its intervals alone."""
    if assessment and assessment["well_measured"]:
        assessment["well_measured"] = None
        assessment["verdict"] += " That check did not ask how reliable the task is."


# By format and file, a function that changes the content in place into the next format's.
_TO_NEXT: dict[int, dict[str, Callable[[Any, Path], None]]] = {
    1: {
        "posterior.nc": _posterior_1,
        "measurement.json": _measurement_1,
        "priors.csv": _table_1,
        "problem.json": _problem_1,
        "summary.csv": _table_1,
    },
}
