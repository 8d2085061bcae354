"""Index arithmetic for ragged and repeated data."""

import numpy as np
from numpy.typing import ArrayLike

from prefreg.model.problem import Ints


def expand(counts: Ints) -> tuple[Ints, Ints]:
    """For counts (2, 3): the owners (0, 0, 1, 1, 1) and the positions (0, 1, 0, 1, 2)."""
    owner = np.repeat(np.arange(len(counts)), counts)
    return owner, np.arange(len(owner)) - starts(counts)[owner]


def starts(counts: Ints) -> Ints:
    """Where each run begins, when runs of these lengths lie end to end."""
    return np.cumsum(counts) - counts


def distinct(*columns: ArrayLike) -> tuple[Ints, Ints, Ints]:
    """Distinct rows, sorted: one index of each, each row's number among them, and their counts."""
    table = np.column_stack(columns)
    order = np.lexsort(table.T[::-1])
    ordered = table[order]
    is_new = np.ones(len(table), bool)
    is_new[1:] = (ordered[1:] != ordered[:-1]).any(axis=1)
    number = np.empty(len(table), np.int64)
    number[order] = np.cumsum(is_new) - 1
    return order[is_new], number, np.bincount(number)


def spaced(available: int, wanted: int) -> Ints:
    """At most `wanted` indexes, evenly spread over `available`."""
    count = min(available, wanted)
    return np.arange(count) * available // count
