"""Stamp files, through which Snakemake sees a change of content and ignores time stamps."""

import hashlib
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from prefreg.atomic import file_hash, write_text
from prefreg.paths import ROOT

SCRIPTS = ROOT / "workflow" / "scripts"
_PACKAGE = Path(__file__).resolve().parents[1]
# Parsing every module would double the time of a run that has nothing to do.
_IMPORT = re.compile(r"^[ \t]*from prefreg\.([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


@dataclass(frozen=True)
class Stamp:
    """One job's sources: JSON values, files (by their bytes) and the stamps of jobs upstream."""

    path: Path
    sources: object

    @cached_property
    def text(self) -> str:
        listed = json.dumps(self.sources, default=_content)
        return hashlib.sha256(listed.encode()).hexdigest()[:16]

    def update(self) -> None:
        if not self._is_in(self.path):
            write_text(self.path, self.text)

    @property
    def is_done(self) -> bool:
        """Whether the job's last run ended, and had these sources."""
        return self._is_in(done_mark(self.path))

    def _is_in(self, file: Path) -> bool:
        return file.exists() and file.read_text() == self.text


def done_mark(stamp: Path) -> Path:
    return stamp.with_suffix(".done")


@cache
def code_of(script: str) -> list[Path]:
    """A script, all that it imports from the package, and the templates beside those modules."""
    found: set[Path] = set()
    waiting = {SCRIPTS / f"{script}.py"}
    while waiting:
        found |= waiting
        waiting = {module for source in waiting for module in _imports(source)} - found
    templates = {file for path in found for file in path.parent.glob("templates/**/[!.]*.*")}
    return sorted(found | templates)


@cache
def _imports(source: Path) -> list[Path]:
    return [path for path in _candidates(source) if path.is_file()]


def _candidates(source: Path) -> Iterator[Path]:
    text = source.read_text("utf-8")
    if "import_module" in text:  # a registry that loads its cases by name
        yield from source.parent.rglob("*.py")
    yield source.with_name("__init__.py") if source.parent != _PACKAGE else source
    for module, names in _IMPORT.findall(text):
        path = _PACKAGE.joinpath(*module.split("."))
        yield path.with_suffix(".py")
        yield from (path / f"{name}.py" for name in ["__init__", *re.findall(r"\w+", names)])


def _content(source: Stamp | Path) -> str:
    return source.text if isinstance(source, Stamp) else _hash(source)


@cache
def _hash(file: Path) -> str:
    try:
        return file_hash(file)
    except OSError as error:  # the job that reads it will say so
        return str(error)
