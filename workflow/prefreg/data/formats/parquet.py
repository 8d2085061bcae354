"""Parquet files."""

import pyarrow
import pyarrow.parquet

from prefreg.data import limits
from prefreg.data.dataset import Dataset
from prefreg.data.formats.frame import numbered
from prefreg.study.data_file import DataFile

DAMAGE = (pyarrow.ArrowException,)


def read(source: DataFile, name: str) -> Dataset:
    """The file's columns, its named index among them."""
    with pyarrow.parquet.ParquetFile(source.path) as file:
        limits.check_size(name, file.metadata.num_rows, file.metadata.num_columns)
        return numbered(file.read().to_pandas(date_as_object=False), name)
