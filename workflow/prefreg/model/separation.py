"""Finds covariates that predict a binary or ordered outcome perfectly."""

import numpy as np

from prefreg.model.matrix import Array

_SLACK = 1e-6
_BATCH = 2000  # rows that the linear program takes on at a time


def separating_terms(x: Array, names: list[str], category: Array, cutpoints: bool) -> list[str]:
    """The terms along which the likelihood never stops rising, so that only the prior bounds them.

    There are some if a direction moves no row away from its category, and some row further into it.
    """
    size = np.abs(x).max(axis=0, initial=1e-300)
    level = np.unique(category, return_inverse=True)[1]
    cuts = np.eye(level.max() + 1)[:, 1:] if cutpoints else np.zeros((level.max() + 1, 0))
    above, below = level > 0, level < level.max()
    from_below = np.column_stack([x[above] / size, -cuts[level[above]]])
    from_above = np.column_stack([-x[below] / size, cuts[level[below] + 1]])
    if not (names and above.any()):
        return []
    margins = np.vstack([from_below, from_above])
    bounded, moved = np.ones(len(margins), bool), np.zeros(len(names), bool)
    for _ in names:  # each direction frees more rows
        direction = _rising_direction(margins, margins[bounded].sum(axis=0))
        if not direction.any():
            break
        moved |= np.abs(direction[: len(names)]) > _SLACK
        bounded &= margins @ direction <= _SLACK
    return [name for name, moves in zip(names, moved, strict=True) if moves and name != "Intercept"]


def _rising_direction(margins: Array, total: Array) -> Array:
    """One that raises `total`, with the least size so that it names few terms. Or zero."""
    from scipy.optimize import linprog  # slow to import

    width = margins.shape[1]
    chosen = np.arange(0, len(margins), -(-len(margins) // _BATCH))
    while True:
        rows = np.vstack([margins[chosen], total])
        floor = np.append(np.zeros(len(chosen)), 1)
        found = linprog(np.ones(2 * width), np.hstack([-rows, rows]), -floor)
        if not found.success:
            return np.zeros(width)
        direction = found.x[:width] - found.x[width:]
        direction /= np.abs(direction).max()
        broken = np.setdiff1d(np.flatnonzero(margins @ direction < -_SLACK), chosen)
        if not len(broken):
            return direction if (margins @ direction).min() >= -_SLACK else np.zeros(width)
        chosen = np.append(chosen, broken[:_BATCH])
