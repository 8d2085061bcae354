"""The keys that name a data file, or several, and say how to read it."""

import glob
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from prefreg.keys import ONE_OR_MORE, Section, Value

FILE_KEYS = ("data", "rounds", "decisions", "covariates")  # of a study


class DataFile(Section):
    """A data file and, where it is ambiguous, how to read it."""

    path: Path = Field(
        description="The file, relative to the study file. A list, or a pattern such as "
        "`sessions/*.xls`, stacks several."
    )
    below: list[Path] | None = Field(None, description="Not a key: the further files of a stack.")
    file_column: str = Field(
        "file", description="In a stack: the column that gets each file's name, less its suffix."
    )
    table: str | None = Field(None, description="The table of a z-Tree file, if not `subjects`.")
    sheet: str | None = Field(None, description="Name of a workbook's sheet.")
    range: str | None = Field(None, description="Cells to read, header first, as in `A2:M106`.")
    header_row: int | None = Field(None, ge=1, description="Row of the column names, from 1.")
    encoding: str | None = Field(None, description="Encoding of a text file, such as `cp1252`.")
    delimiter: Annotated[str, PlainValidator(str)] | None = Field(
        None, description="What separates a text file's columns."
    )
    decimal: str | None = Field(
        None, pattern=r"^[.,]$", description='Decimal mark: `"."` or `","`.'
    )
    missing: Annotated[list[Value], ONE_OR_MORE] = Field(
        [], description="More values that mean missing, such as `[-99, refused]`."
    )

    @classmethod
    def from_shorthand(cls, given: Any) -> Any:
        keys = {"path": given} if isinstance(given, str | Path | list) else given
        if isinstance(keys, Mapping) and isinstance(paths := keys.get("path"), list) and paths:
            return {**keys, "path": paths[0], "below": paths[1:]}
        return keys

    @property
    def paths(self) -> list[Path]:
        return [self.path, *(self.below or [])]


def as_path(written: object) -> Path:
    """A path as it is typed on any system."""
    text = str(written).replace("\\", "/")
    return Path(text).expanduser() if text.startswith("~/") else Path(text)


def anchored(written: Any, folder: Path) -> Any:
    """The absolute path, or the list of them, that a study file in `folder` means by `path`."""
    if isinstance(written, list | tuple):
        found = [anchored(each, folder) for each in written]
        return [path for each in found for path in (each if isinstance(each, list) else [each])]
    if not isinstance(written, str | Path):
        return written
    text = str(as_path(written))
    path = (folder / text).absolute()
    if path.exists() or not set(text) & set("*?["):
        return path
    # Path.glob takes no absolute pattern, and would match hidden files.
    names = sorted(glob.glob(text, root_dir=folder))  # noqa: PTH207
    matches = ((folder / each).absolute() for each in names)
    # Excel keeps ~$name.xlsx beside a workbook that is open.
    return [each for each in matches if each.is_file() and each.name[:2] != "~$"] or path
