"""The three studies' raw files: what they are, and where they are found. Needs no pandas."""

import filecmp
import os
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Literal

from prefreg.errors import InputError
from prefreg.paths import ROOT

MARKER = "SIMULATED"
DEFAULT_RAW_DIR = ROOT / "data" / "raw"
_CLUTTER = (".*", "~$*", "README*", "Thumbs.db", "desktop.ini", "*:Zone.Identifier", MARKER)

Origin = Literal["real", "marked", "stand_in"]


@dataclass(frozen=True)
class Source:
    """A study whose authors hold the data."""

    citation: str
    where: str
    files: tuple[str, ...]  # under the raw folder


@dataclass(frozen=True)
class CleanedFrom:
    """Analysis data, and the raw file that they are cleaned from."""

    source: str
    path: str


@dataclass(frozen=True)
class RawFile:
    """A raw file, and whether it is the authors', in a folder marked as simulated, or ours."""

    path: Path
    origin: Origin

    @property
    def simulated(self) -> bool:
        return self.origin != "real"


_EXTENSIVE = "SPG2018/Extensive margin data.csv"
_INTENSIVE = "SPG2018/Intensive margin data.csv"
_WORKBOOK = "DIK2016.xlsx"
_SURVEY = "HW2025/Dataset/confinobs_all_clean_2.dta"
_PUBLISHED_NAMES = {_WORKBOOK: "Data_website_IndivChar.xlsx"}

SOURCES = {
    "SPG2018": Source(
        "Saccardo, Pietrasz and Gneezy (2018)",
        "the supplement of doi:10.1287/mnsc.2016.2673",
        (_EXTENSIVE, _INTENSIVE),
    ),
    "DIK2016": Source(
        "Davis, Ivanov and Korenok (2016)",
        f"{_PUBLISHED_NAMES[_WORKBOOK]}, linked from "
        "jamesblandecon.github.io/StructuralBayesianTechniques/links-to-data.html",
        (_WORKBOOK,),
    ),
    "HW2025": Source(
        "Montoya Herrera and Willinger (2025)",
        "the replication material of doi:10.1017/esa.2025.2",
        (_SURVEY,),
    ),
}
DATA_SETS = {
    "competition": CleanedFrom("SPG2018", _EXTENSIVE),
    "competition_intensive": CleanedFrom("SPG2018", _INTENSIVE),
    "cooperation": CleanedFrom("DIK2016", _WORKBOOK),
    "cooperation_coded": CleanedFrom("DIK2016", _WORKBOOK),  # covariates as RStan receives them
    "trust": CleanedFrom("HW2025", _SURVEY),
}
STAND_INS = {data_set.path: name for name, data_set in reversed(DATA_SETS.items())}


def locate(raw_dir: Path | None, stand_in_dir: Path) -> dict[str, RawFile]:
    """Each data set's raw file.

    An explicit `raw_dir` must hold them all. With None the folder is data/raw, and a study of
    which it holds no trace gets a stand-in.
    """
    folder = DEFAULT_RAW_DIR if raw_dir is None else Path(raw_dir)
    found = {name: path for name in STAND_INS if (path := _find(folder, name))}
    for source in SOURCES.values():
        missing = [name for name in source.files if name not in found]
        if missing and (raw_dir is not None or len(missing) < len(source.files)):
            raise InputError(f"A raw file is missing. Expected {_expected(folder, missing[0])}.")
    if len(found) < len(STAND_INS):
        _refuse_misnamed(folder, found)
    origin: Origin = "marked" if (folder / MARKER).exists() else "real"
    return {
        name: RawFile(found[data_set.path], origin)
        if data_set.path in found
        else RawFile(Path(stand_in_dir) / data_set.path, "stand_in")
        for name, data_set in DATA_SETS.items()
    }


def closing_message(located: dict[str, RawFile]) -> str:
    """Which results rest on simulated data and where the real files are; empty if none does."""
    simulated = dict.fromkeys(DATA_SETS[n].source for n, raw in located.items() if raw.simulated)
    if not simulated:
        return ""
    lines = [
        "SIMULATED DATA: the results for these studies are no replication of the chapter.",
        "To replicate it, get the authors' files and run again (data/README.md has details):",
    ]
    for source in map(SOURCES.__getitem__, simulated):
        lines += [f"  {source.citation}", f"    from {source.where}"]
        lines += [f"    to   data/raw/{name}" for name in source.files]
    lines.append("With `prefreg replicate`, use any folder in place of data/raw: give it as --raw.")
    if any(raw.origin == "marked" for raw in located.values()):
        lines.append(f"The raw folder counts as simulated while it holds a file named {MARKER}.")
    return "\n".join(lines)


def _find(folder: Path, name: str) -> Path | None:
    paths = [folder / n for n in (name, _PUBLISHED_NAMES.get(name)) if n and (folder / n).is_file()]
    if len(paths) == 2 and not filecmp.cmp(paths[0], paths[1], shallow=False):
        raise InputError(f"{paths[0]} and {paths[1].name} differ. Keep only one of them.")
    return paths[0] if paths else None


def _expected(folder: Path, name: str) -> str:
    other = f" (or {_PUBLISHED_NAMES[name]})" if name in _PUBLISHED_NAMES else ""
    return f"{folder / name}{other}"


def _refuse_misnamed(folder: Path, found: dict[str, Path]) -> None:
    """A file that no located study accounts for may be a missing one under a wrong name."""
    missing = [name for name in STAND_INS if name not in found]
    wanted = {Path(n).name.casefold() for m in missing for n in (m, _PUBLISHED_NAMES.get(m, m))}
    claimed = {Path(n).parts[0] for f in found for n in (f, _PUBLISHED_NAMES.get(f, f))}
    for parent, folders, names in os.walk(folder, followlinks=True):
        folders[:] = sorted(f for f in folders if not f.startswith((".", "__MACOSX")))
        for name in sorted(names):
            path = Path(parent, name)
            if any(fnmatch(name, pattern) for pattern in _CLUTTER):
                continue
            if name.casefold() in wanted or path.relative_to(folder).parts[0] not in claimed:
                alike = [m for m in missing if Path(m).suffix == path.suffix.lower()] or missing
                expected = " or ".join(_expected(folder, m) for m in alike)
                raise InputError(
                    f"{path} is not a raw file under its expected name. Expected {expected}. "
                    "Rename it, or move it out of the raw folder to use simulated data."
                )
