"""Lists a file's columns at the foot of a draft."""

from collections.abc import Mapping

import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.draft.quoting import one_line
from prefreg.expressions.cells import as_text

MAX_LISTED = 500  # columns


def inventory(table: pd.DataFrame, data: Dataset) -> list[str]:
    """Comment lines with the notes on reading, and each column's values."""
    names = list(table.columns[:MAX_LISTED])
    width = min(max(map(len, names)), 32)
    lines = [f"# {one_line(note, 200)}" for note in dict.fromkeys(data.notes)]
    lines.append(f"# The file has {len(table):,} rows and these columns:")
    for name in names:
        question = data.about(name).question or name
        about = _contents(table[name], data.about(name).labels)
        about += f" ({one_line(question, 60)})" * (question != name)
        lines.append(f"#   {one_line(name, 200):<{width}}  {about}")
    if more := table.shape[1] - len(names):
        lines.append(f"#   and {more:,} more")
    return lines


def _contents(column: pd.Series, labels: Mapping[str, str]) -> str:
    """Values are shown only where they are few and repeat, since study files get shared."""
    values = sorted(column.dropna().unique())
    if not values:
        return "empty"
    if len(values) <= min(7, column.count() / 2):
        texts = (f"{x} = {labels[x]}" if x in labels else x for x in map(as_text, values))
        shown = " | ".join(one_line(text, 24) for text in texts)
    elif column.dtype == float:
        shown = f"{values[0]:g} to {values[-1]:g}"
    else:
        shown = f"text, {len(values):,} different values"
    missing = column.isna().sum()
    return f"{shown}; {missing:,} missing" if missing else shown
