"""CSV, TSV and other delimited text."""

import csv
import io
import re
from pathlib import Path

import chardet
import clevercsv

from prefreg.data import limits
from prefreg.data.dataset import SET_ENCODING, UNDECODED, Dataset
from prefreg.data.formats import ztree
from prefreg.data.formats.grid import table_in
from prefreg.errors import InputError
from prefreg.study.data_file import DataFile

# Other code pages cannot be told from these by a few accents, so they need `encoding`.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")
DELIMITERS = [",", ";", "\t", "|"]
SAMPLE = 20_000  # characters from which the delimiter is told


def read(source: DataFile, name: str) -> Dataset:
    """The file's cells as text."""
    _check_size(source.path, name)
    content = source.path.read_bytes()
    encoding = (
        source.encoding
        or chardet.detect(content, max_bytes=len(content), include_encodings=ENCODINGS)["encoding"]
        or "utf-8"
    )
    is_questionnaire = source.path.suffix.lower() == ".sbj"
    rows: list[list[str]] = []
    cells = 0
    csv.field_size_limit(limits.MAX_TEXT_BYTES)
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding, errors="replace")
        sample = text.read(SAMPLE)
        raw = is_questionnaire or re.match(ztree.RAW_START, sample)  # z-Tree quotes nothing
        delimiter = "\t" if raw else _stated(source.delimiter, name) or _delimiter(sample, name)
        quote = None if raw else '"'
        text.seek(0)
        lines = (line.removeprefix("\ufeff") for line in text)
        for row in csv.reader(
            lines, delimiter=delimiter, quotechar=quote, skipinitialspace=True, strict=True
        ):
            rows.append(row)
            cells += len(row)
            limits.refuse_past(limits.MAX_COLUMNS, len(row), "columns", name)
            limits.refuse_past(limits.MAX_CELLS, cells, "cells", name)
    except (UnicodeError, LookupError):
        raise InputError(f"{name} cannot be read as {encoding} text. {SET_ENCODING}") from None
    except csv.Error as error:
        raise InputError(
            f"{name}, row {len(rows) + 1}: a quotation mark is unclosed or misplaced ({error}). "
            "The file may be cut short, or need `delimiter` under `data`."
        ) from None
    table = ztree.questionnaire(rows, name) if is_questionnaire else table_in(rows, source, name)
    table.delimiter = delimiter
    if any(UNDECODED in column for column in table.cells.columns):
        table.notes.append(f"{name}: some column names are not {encoding} text. {SET_ENCODING}")
    if not source.encoding and encoding.endswith("1252"):
        table.notes.append(
            f"{name} was read as Windows-1252. If its letters look wrong, set `encoding`."
        )
    return table


def _check_size(path: Path, name: str) -> None:
    """Counts lines and separators a block at a time, so that a huge file is never loaded."""
    limits.refuse_past(limits.MAX_TEXT_BYTES, path.stat().st_size, "bytes", name)
    counts = dict.fromkeys(["\n", "\r", *DELIMITERS], 0)
    with path.open("rb") as file:
        while block := file.read(2**20):
            counts = {mark: count + block.count(ord(mark)) for mark, count in counts.items()}
            lines = max(counts["\n"], counts["\r"])
            limits.refuse_past(limits.MAX_ROWS, lines - 1, "rows", name)
            limits.refuse_past(limits.MAX_CELLS, max(counts.values()) + lines, "cells", name)


def _stated(delimiter: str | None, name: str) -> str | None:
    if delimiter in ("tab", r"\t"):
        return "\t"
    if delimiter and (len(delimiter) > 1 or delimiter in '"\r\n'):
        raise InputError(f'{name}: `delimiter` should be one character, such as ";", or `tab`.')
    return delimiter


def _delimiter(sample: str, name: str) -> str:
    unquoted = re.sub(r'"[^"]*"?|\0', "x", sample)  # long questions are full of punctuation
    dialect = clevercsv.Detector().detect(unquoted, DELIMITERS)
    if dialect and dialect.delimiter:
        return str(dialect.delimiter)
    if not sample.strip("\ufeff \r\n"):
        raise InputError(f"{name} is empty.")
    raise InputError(
        f"{name}: no commas, semicolons or tabs divide it into columns. "
        'Set `delimiter` under `data`, such as `delimiter: " "`.'
    )
