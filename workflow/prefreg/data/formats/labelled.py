"""Stata and SPSS files, which hold codes and their labels."""

import numpy as np
import pandas as pd
import pyreadstat

from prefreg.data import limits
from prefreg.data.dataset import Dataset
from prefreg.expressions.cells import as_text
from prefreg.expressions.column import Metadata
from prefreg.study.schema import DataFile

DAMAGE = (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError)


def read(source: DataFile, name: str) -> Dataset:
    """The codes, with the labels of values and of columns beside them."""
    reader = pyreadstat.read_dta if source.path.suffix.lower() == ".dta" else pyreadstat.read_sav
    _, about = reader(source.path, metadataonly=True, encoding=source.encoding)
    limits.check_size(name, about.number_rows or 0, about.number_columns or 0)
    # Some SPSS writers leave the count of rows out.
    table, about = reader(source.path, encoding=source.encoding, row_limit=limits.MAX_ROWS + 1)
    assert isinstance(table, pd.DataFrame)
    for column, stored in about.readstat_variable_types.items():
        if stored == "float" and table[column].dtype == np.float64:
            table[column] = table[column].astype(np.float32)
    table.index = pd.RangeIndex(1, len(table) + 1)
    described = {}
    for column, question in about.column_names_to_labels.items():
        labels = about.variable_value_labels.get(column, {})
        named = {as_text(code): label for code, label in labels.items()}
        described[column] = Metadata(labels=named, question=question or "")
    return Dataset(table, name, described)
