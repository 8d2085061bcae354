"""pandas DataFrames."""

import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.expressions.cells import as_text, tidy
from prefreg.expressions.column import Metadata


def numbered(frame: pd.DataFrame, source: str) -> Dataset:
    """A copy with rows counted from 1, and a named index as columns."""
    named = [level for level in frame.index.names if level is not None and level not in frame]
    table = frame.reset_index(level=named) if named else frame
    described = {
        str(name): Metadata(order=tuple(dict.fromkeys(tidy(as_text(x)) for x in dtype.categories)))
        for name, dtype in table.dtypes.items()
        if isinstance(dtype, pd.CategoricalDtype) and dtype.ordered
    }
    return Dataset(
        table.set_axis(pd.RangeIndex(1, len(table) + 1)), source, described, has_types=True
    )
