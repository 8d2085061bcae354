"""pandas DataFrames."""

import pandas as pd

from prefreg.data.cells import as_text, tidy


def numbered(frame: pd.DataFrame) -> pd.DataFrame:
    """A copy with rows counted from 1, a named index as columns, and categories' order kept."""
    named = [level for level in frame.index.names if level is not None and level not in frame]
    table = frame.reset_index(level=named) if named else frame
    table = table.set_axis(pd.RangeIndex(1, len(table) + 1))
    table.attrs = {
        "levels": {
            tidy(str(name)): [tidy(as_text(level)) for level in dtype.categories]
            for name, dtype in table.dtypes.items()
            if isinstance(dtype, pd.CategoricalDtype)
        }
    }
    return table
