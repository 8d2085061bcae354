"""Which of the package's files a step depends on. Nothing is imported to find out."""

import hashlib
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path

_SOURCES = Path(__file__).resolve().parents[2]
# Parsing every module would double the time of a run that has nothing to do.
_IMPORT = re.compile(
    r"^[ \t]*(?:import (prefreg[\w.]*)|from (prefreg[\w.]*) import (\([^)]*\)|.*))", re.MULTILINE
)


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@cache
def code_hashes(module: str) -> dict[str, str]:
    """The hash of a module, of all that it imports from the package, and of their assets."""
    found: set[Path] = set()
    waiting = [_source(module)]
    while waiting:
        path = waiting.pop()
        if path not in found:
            found.add(path)
            waiting += _imports(path)
    found.update(*map(_assets, {path.parent for path in found}))
    return {path.relative_to(_SOURCES).as_posix(): file_hash(path) for path in sorted(found)}


def _source(module: str) -> Path:
    return _SOURCES.joinpath(*module.split(".")).with_suffix(".py")


@cache
def _imports(path: Path) -> list[Path]:
    modules = []
    for plain, parent, names in _IMPORT.findall(path.read_text(encoding="utf-8")):
        modules += [plain or parent, *(f"{parent}.{name}" for name in re.findall(r"\w+", names))]
    return [source for source in map(_source, modules) if source.is_file()]


def _assets(package: Path) -> Iterator[Path]:
    """Templates, style sheets and the like, beside a package's modules."""
    for path in package.glob("[!._]*"):
        if path.is_file() and path.suffix != ".py":
            yield path
        elif path.is_dir() and not (path / "__init__.py").exists():
            yield from _assets(path)
