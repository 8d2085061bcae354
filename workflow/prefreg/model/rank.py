"""Refuses designs whose coefficients the data cannot tell apart."""

import numpy as np

from prefreg.errors import InputError
from prefreg.model.matrix import Array


def require_full_rank(x: Array, names: list[str], place: str) -> None:
    """Name the first column that is constant, or a combination of those before it."""
    if x.shape[1] > len(x):
        raise InputError(f"{place}: {len(x)} rows are too few for {x.shape[1]} coefficients.")
    triangle = np.linalg.qr(x, mode="r")
    size = np.linalg.norm(x, axis=0)
    # Judged against the column's variation, so that a large mean is not mistaken for a constant.
    tolerance = 1e-6 * x.std(axis=0) * np.sqrt(len(x)) + 1e-12 * size
    for j in np.flatnonzero(np.abs(np.diag(triangle)) <= tolerance)[:1]:
        if x[:, j].std() <= 1e-12 * np.abs(x[:, j]).max():
            raise InputError(f"{place}: {names[j]} is the same in every row. Leave it out.")
        weights = np.abs(np.linalg.solve(triangle[:j, :j], triangle[:j, j])) * size[:j]
        others = [names[k] for k in np.flatnonzero(weights > 1e-6 * weights.max())]
        listed = ", ".join(others[:8]) + ", ..." * (len(others) > 8)
        raise InputError(f"{place}: {names[j]} is collinear with {listed}. Leave one of them out.")
