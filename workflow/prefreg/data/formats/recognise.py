"""Which reader a file needs, and whether its content matches its name."""

import re
from dataclasses import dataclass
from types import ModuleType

from prefreg.data.formats import ztree
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile


@dataclass(frozen=True)
class FileFormat:
    """A format: how its files are named, how they begin, and the keys that apply to them."""

    description: str
    suffixes: tuple[str, ...]
    signature: bytes
    keys: tuple[str, ...] = ()

    def reader(self) -> ModuleType:
        """A module with `read`, and `DAMAGE` if its library raises errors on a broken file."""
        reader: ModuleType
        if self is TEXT:
            from prefreg.data.formats import delimited as reader
        elif self is WORKBOOK:
            from prefreg.data.formats import spreadsheets as reader
        elif self is PARQUET:
            from prefreg.data.formats import parquet as reader
        else:
            from prefreg.data.formats import labelled as reader
        return reader


WORKBOOK = FileFormat(
    "a workbook",
    (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"),
    rb"PK\x03\x04|\xd0\xcf\x11\xe0",
    ("sheet", "range", "header_row", "table"),
)
STATA = FileFormat(
    "a Stata file", (".dta",), rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01", ("encoding",)
)
SPSS = FileFormat("an SPSS file", (".sav", ".zsav"), rb"\$FL[23]", ("encoding",))
PARQUET = FileFormat("a Parquet file", (".parquet", ".pq"), rb"PAR1[^\x20-\x7e]")
TEXT = FileFormat(
    "text",
    (".csv", ".tsv", ".tab", ".txt", ".dat", ".sbj"),
    b"",
    ("range", "header_row", "encoding", "delimiter", "table"),
)
FORMATS = (WORKBOOK, STATA, SPSS, PARQUET, TEXT)

# Files that get mistaken for a table.
_OTHERS = {
    rb"(?i)\s*<(!doctype html|html)": "is a web page, not data. Download the raw file itself",
    rb"version https://git-lfs": "is a Git LFS pointer, not data. Fetch it with `git lfs pull`",
    rb"\x1f\x8b|7z\xbc\xaf|Rar!\x1a": "is compressed. Unpack it, or export it as CSV if it is R's",
    rb"%PDF-": "is a PDF, not data",
}


def format_of(source: DataFile) -> FileFormat:
    """The format of the file, which its name, its first bytes and the keys must agree on."""
    name, suffix = source.path.name, source.path.suffix.lower()
    with source.path.open("rb") as file:
        start = file.read(256)
    if not start:
        raise InputError(f"{name} is empty.")
    for signature, explanation in _OTHERS.items():
        if re.match(signature, start):
            raise InputError(f"{name} {explanation}.")
    if re.match(ztree.RAW_START, start.decode(errors="replace")):
        suffix = ".txt"  # whatever z-Tree calls it
    named = next((each for each in FORMATS if suffix in each.suffixes), None)
    if named is None:
        known = ", ".join(suffix for each in FORMATS for suffix in each.suffixes)
        raise InputError(f"{name} is not a kind of file that prefreg reads. It reads {known}.")
    found = next(each for each in FORMATS if re.match(each.signature, start))
    if found is not named:
        raise InputError(
            f"{name} is named as {named.description} but looks like {found.description}. "
            f"Rename it to end in {found.suffixes[0]}, or export it again."
        )
    for key in ("sheet", "range", "header_row", "encoding", "delimiter", "table"):
        if getattr(source, key) is not None and key not in found.keys:
            raise InputError(f"{name} is {found.description}, so `{key}` does not apply to it.")
    return found
