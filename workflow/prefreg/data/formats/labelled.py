"""Stata and SPSS files, which hold codes and their labels."""

import re
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyreadstat

from prefreg.data import limits
from prefreg.data.dataset import Dataset
from prefreg.expressions.cells import as_text, tidy
from prefreg.expressions.column import Metadata
from prefreg.study.data_file import DataFile

DAMAGE = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)
_DATE_FORMAT = re.compile(r"%-?(?:t[dcC]|d)|[AEJS]?DATE|D?TIME|YMDHMS")


def read(source: DataFile, name: str) -> Dataset:
    """The codes, with the labels of values and of columns beside them."""
    try:
        return _read(source, name, source.encoding, str)
    except DAMAGE:
        # Both programs cut labels in the middle of a letter, and keep bytes from older files.
        # Latin-1 hands every byte over, so each text can be decoded on its own.
        return _read(source, name, "latin1", partial(_decoded, encoding=source.encoding or "utf-8"))


def _decoded(text: str, encoding: str) -> str:
    raw = text.encode("latin1")
    try:
        return raw.decode(encoding)
    except UnicodeDecodeError as error:
        cut_short = error.end == len(raw) and not raw[: error.start].isascii()
        return raw.decode(encoding if cut_short else "cp1252", "ignore")


def _read(source: DataFile, name: str, encoding: str | None, decode: Any) -> Dataset:
    reader: Any = (
        pyreadstat.read_dta if source.path.suffix.lower() == ".dta" else pyreadstat.read_sav
    )
    # Some SPSS writers leave the count of rows out.
    load = partial(reader, source.path, encoding=encoding, row_limit=limits.MAX_ROWS + 1)
    _, about = reader(source.path, encoding=encoding, metadataonly=True)
    limits.check_size(name, about.number_rows or 0, about.number_columns or 0)
    table, about = load(disable_datetime_conversion=True)
    data = Dataset(table, name, has_types=True)
    for column, stored in about.readstat_variable_types.items():
        if _DATE_FORMAT.match(about.original_variable_types.get(column) or ""):
            try:
                table[column] = load(usecols=[column])[0][column]
            except (OverflowError, ValueError):
                data.unreadable[decode(column)] = "it holds a date that is out of range."
        elif stored == "float" and table[column].dtype == np.float64:
            table[column] = table[column].astype(np.float32)
        elif stored == "string" and decode is not str:
            table[column] = table[column].map(decode, na_action="ignore")
        labels = about.variable_value_labels.get(column, {})
        data.described[decode(column)] = Metadata(
            labels={tidy(decode(as_text(code))): decode(label) for code, label in labels.items()},
            question=decode(about.column_names_to_labels.get(column) or ""),
        )
    data.cells = table.rename(columns=decode).set_axis(pd.RangeIndex(1, len(table) + 1))
    return data
