"""Turns a study file, or the same keys in a mapping, into a checked Study."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ValidationError

from prefreg.errors import InputError
from prefreg.keys import WrongKey, as_keyword
from prefreg.study.data_file import FILE_KEYS, anchored, as_path
from prefreg.study.schema import Study
from prefreg.study.text import Places, read_yaml

_EXPECTED = {
    "float": "a number",
    "int": "a whole number",
    "bool": "true or false",
    "string": "one word or line of text",
    "list": "a list, such as [a, b]",
    "tuple": "a list, such as [1, 2]",
    "dict": "indented `key: value` lines",
    "model": "indented `key: value` lines",
    "path": "a file's path",
}


def load_study(path: str | Path, data_dir: str | Path | None = None) -> Study:
    """Read a study file. `data_dir` replaces the folder of its data files."""
    path = Path(path)
    keys, places = _read(path, ())
    if "name" in keys:
        raise InputError(f"{places['name',]}: a study is named by its file. Did you mean 'title'?")
    for key in FILE_KEYS if data_dir is not None else ():
        if isinstance(keys.get(key), dict) and isinstance(file := keys[key].get("path"), Path):
            keys[key]["path"] = Path(str(data_dir)).absolute() / file.name
    return validated(Study, {**keys, "name": path.stem}, {**places, (): str(path)})


def study_from(keys: Mapping[str, Any]) -> Study:
    """Check the keys of a study. Paths are relative to the working directory."""
    merged, places = _resolve(keys, {}, Path(), ())
    return validated(Study, merged, {**places, (): "The study"})


def _read(path: Path, children: tuple[Path, ...]) -> tuple[dict[str, Any], Places]:
    if path.resolve() in children:
        raise InputError(f"{path} is based on itself: follow its `based_on`.")
    return _resolve(*read_yaml(path), path.parent, (*children, path.resolve()))


def _resolve(
    given: Mapping[str, Any], places: Places, folder: Path, children: tuple[Path, ...]
) -> tuple[dict[str, Any], Places]:
    """Anchor paths to the file that states them, and merge with the study it is based on."""
    keys = {as_keyword(key): value for key, value in given.items()}
    if len(keys) < len(given):
        raise InputError(f"{children[-1] if children else 'The study'} gives a key twice.")
    for key in FILE_KEYS:
        if isinstance(keys.get(key), str | Path | list | tuple):
            keys[key] = {"path": keys[key]}
        elif isinstance(keys.get(key), Mapping):
            keys[key] = {as_keyword(inner): value for inner, value in keys[key].items()}
        if isinstance(keys.get(key), dict) and "path" in keys[key]:
            keys[key]["path"] = anchored(keys[key]["path"], folder)
    if (base := keys.pop("based_on", None)) is None:
        return keys, places
    base_keys, base_places = _read(folder / as_path(base), children)
    if "formula" in keys:
        base_keys.pop("formula_comment", None)
    return _merge(base_keys, keys), base_places | places


def _merge(base: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    merged = dict(base)
    for key, value in changes.items():
        if value is None and key in base:
            del merged[key]
        elif isinstance(value, Mapping) and isinstance(base.get(key), Mapping):
            merged[key] = _merge(base[key], value)
        else:
            merged[key] = value
    return merged


def validated[M: BaseModel](model: type[M], keys: dict[str, Any], places: Places) -> M:
    """The checked keys, or one message that gives the place of the first wrong one."""
    try:
        return model.model_validate(keys)
    except ValidationError as error:
        path, problem = _explain(error.errors()[0])
    known = tuple(as_keyword(key) for key in path)
    while known not in places:
        known = known[:-1]
    named = ".".join(key for key in path if not key.isdigit() and key != "[key]")
    raise InputError(f"{places[known]}: {named}{': ' * bool(named)}{problem}")


def _explain(error: Mapping[str, Any]) -> tuple[list[str], str]:
    """The keys that lead to a problem, and the problem in plain words."""
    path, kind = [str(key) for key in error["loc"]], error["type"]
    cause = error.get("ctx", {}).get("error")
    if isinstance(cause, ValueError):
        return path + list(cause.path if isinstance(cause, WrongKey) else ()), str(cause)
    if kind == "missing":
        short_pair = path[-1].isdigit()
        return path[:-1], "give two numbers." if short_pair else f"the key `{path[-1]}` is missing."
    if (stem := kind.split("_")[0]) in _EXPECTED and "pattern" not in kind:
        given = "nothing" if error["input"] is None else f"'{str(error['input'])[:40]}'"
        return path, f"expected {_EXPECTED[stem]}, not {given}."
    return path, error["msg"].replace("Input", "it").replace(" after validation", "") + "."
