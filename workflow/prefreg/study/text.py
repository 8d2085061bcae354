"""Reads YAML as people type it, and remembers the line of every key."""

import re
from pathlib import Path
from typing import Any

import chardet
import yaml

from prefreg.errors import InputError
from prefreg.keys import as_keyword

MAX_BYTES = 1_000_000
MAX_VALUES = 50_000
MAX_DEPTH = 12

type Places = dict[tuple[str, ...], str]

_ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "cp1252")
_INTEGER = re.compile(r"[-+]?(0|[1-9]\d{0,17})")
_FLOAT = re.compile(r"[-+]?((\d+\.\d*|\.\d+)(e[-+]?\d+)?|\d+e[-+]?\d+|\.inf)", re.IGNORECASE)
_STRAIGHT_OR_SMART = re.compile(r'"[^"\n]*"|[“„]([^”“\n]*)[”“]|‘([^’\n]*)’')
# YAML reserves ` and !, with which formulas and conditions often start.
_RESERVED_START = re.compile(r"^( *(?:- +|[\w.]+: +))([`!].*?)( +#.*)?$", re.MULTILINE)
# Inside {} or [], YAML would split normal(0, 1) at the comma, so it reads a stand-in for that.
_CALL = re.compile(r"\w\((?:[^(){}\[\]\n]|\([^(){}\[\]\n]*\))*+\)")
_COMMA = "\ufdd0"


def read_yaml(path: Path) -> tuple[dict[str, Any], Places]:
    """The file's keys, and "file, line N" for each path of keys."""
    try:
        root = yaml.compose(_plain(_read_text(path)), yaml.BaseLoader)
    except yaml.MarkedYAMLError as error:
        mark = error.context_mark if "scanning" in (error.context or "") else error.problem_mark
        raise InputError(
            f"{path}, line {mark.line + 1 if mark else 1}: {error.problem}. Check the "
            "indentation and the space after each colon, and quote a value with a colon or a [."
        ) from None
    except (yaml.YAMLError, RecursionError):
        raise InputError(f"{path} is not a study file: it cannot be read as YAML.") from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path} is not a study file: it has no lines such as `data: file.csv`.")
    places: Places = {}
    return _Builder(path, places).build(root, ()), places


def _read_text(path: Path) -> str:
    try:
        with path.open("rb") as file:
            raw = file.read(MAX_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read the study file {path}: {error.strerror}.") from None
    if len(raw) > MAX_BYTES:
        raise InputError(f"{path} is not a study file: it is over {MAX_BYTES:,} bytes long.")
    found = chardet.detect(raw, max_bytes=MAX_BYTES, include_encodings=_ENCODINGS)["encoding"]
    try:
        return raw.decode(found or "utf-8")
    except UnicodeError:
        raise InputError(f"{path} is not a study file: it is not text. Save it as UTF-8.") from None


def _plain(text: str) -> str:
    """Undo what editors and word processors do to text."""
    text = "\n".join(text.splitlines()).replace("\xa0", " ").replace("\u2212", "-")
    text = re.sub(r"""(["'])\t\1""", r'"\\t"', text).expandtabs(4)
    text = _STRAIGHT_OR_SMART.sub(_straighten, text)
    text = _CALL.sub(lambda call: call[0].replace(",", _COMMA), text)
    return _RESERVED_START.sub(lambda m: m[1] + "'" + m[2].replace("'", "''") + "'", text)


def _straighten(match: re.Match[str]) -> str:
    return f'"{match[match.lastindex]}"' if match.lastindex else match[0]


class _Builder:
    """Turns nodes into values. Only numbers and null are typed, so `No` and `007` stay text."""

    def __init__(self, path: Path, places: Places) -> None:
        self.path, self.places, self.values = path, places, 0

    def build(self, node: yaml.Node, at: tuple[str, ...]) -> Any:
        self.values += 1
        if self.values > MAX_VALUES or len(at) > MAX_DEPTH:
            raise InputError(f"{self._place(node)}: the study file holds too many values.")
        if isinstance(node, yaml.ScalarNode):
            text = node.value.replace(_COMMA, ",")
            return text if node.style else _scalar(text)
        if isinstance(node, yaml.SequenceNode):
            return [self._enter(item, item, at, str(i)) for i, item in enumerate(node.value)]
        built: dict[str, Any] = {}
        for key, value in node.value:
            if not isinstance(key, yaml.ScalarNode):
                raise InputError(f"{self._place(key)}: a key must be a word or a number.")
            if (name := key.value.replace(_COMMA, ",")) in built:
                raise InputError(f"{self._place(key)}: '{name}' is given twice.")
            built[name] = self._enter(key, value, at, name)
        return built

    def _enter(self, start: yaml.Node, node: yaml.Node, at: tuple[str, ...], key: str) -> Any:
        below = (*at, as_keyword(key))
        self.places[below] = self._place(start)
        return self.build(node, below)

    def _place(self, node: yaml.Node) -> str:
        return f"{self.path}, line {node.start_mark.line + 1}"


def _scalar(text: str) -> Any:
    if text.lower() in ("", "~", "null"):
        return None
    if _INTEGER.fullmatch(text):
        return int(text)
    return float(text.lower().replace(".inf", "inf")) if _FLOAT.fullmatch(text) else text
