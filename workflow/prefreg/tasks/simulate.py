"""The answers of people who maximise utility. No cut-off is used, so each checks the other."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from prefreg.errors import InputError
from prefreg.study.price_lists import HoltLaury, TimeList
from prefreg.study.tasks import Bomb, Bounds, EckelGrossman, GneezyPotters, Task
from prefreg.tasks.utility import Floats, Lottery, log_certainty_equivalent


def choose(
    task: Task,
    values: ArrayLike,
    rng: np.random.Generator | None = None,
    error_rate: float = 0.0,
    r: ArrayLike | None = None,
) -> pd.DataFrame:
    """The task's columns for people whose preference has these values.

    In a list, `rng` reverses each row's choice with chance `error_rate`. A time list with `risk`
    needs each person's `r`. Amounts are exact to the nearest unit, whatever `rounding` says.
    """
    values = np.atleast_1d(np.asarray(values, float))
    if isinstance(task, Bounds):
        raise InputError("The task `interval` has no payoffs, so its answers cannot be simulated.")
    if not isinstance(task, HoltLaury | TimeList):
        if error_rate:
            raise InputError("Mistakes can be simulated only in a price list.")
        return pd.DataFrame({task.column: _single_choice(task, values).astype(float)})
    high = (
        _takes_safe(task, values) if isinstance(task, HoltLaury) else _takes_sooner(task, values, r)
    )
    if error_rate:
        if rng is None:
            raise ValueError("an error rate needs `rng`")
        high ^= rng.random(high.shape) < error_rate
    return _record(task, high)


def _best(lotteries: Sequence[Lottery], r: Floats, wealth: float) -> NDArray[np.int64]:
    best, highest = np.zeros(len(r), np.int64), np.full(len(r), -np.inf)
    for position, lottery in enumerate(lotteries):
        payoffs, chances = np.transpose(lottery)
        worth = log_certainty_equivalent(r, payoffs, chances, wealth)
        best[worth > highest] = position
        highest = np.maximum(worth, highest)
    return best


def _single_choice(task: GneezyPotters | Bomb | EckelGrossman, r: Floats) -> NDArray[np.number]:
    if isinstance(task, GneezyPotters):
        return np.round(_best_stake(task, r) / task.step) * task.step
    if isinstance(task, EckelGrossman):
        return 1 + _best(task.lotteries, r, task.wealth)
    options = [
        [(taken * task.box_value, 1 - taken / task.boxes), (0.0, taken / task.boxes)]
        for taken in range(1, task.boxes)
    ]
    return 1 + _best(options, r, task.wealth)


def _best_stake(task: GneezyPotters, r: Floats) -> Floats:
    def worth(stake: Floats) -> Floats:
        payoffs = task.endowment + stake[:, None] * [task.multiple - 1, -1]
        chances = [task.win_chance, 1 - task.win_chance]
        return log_certainty_equivalent(r, payoffs, chances, task.wealth)

    low, high = np.zeros(len(r)), np.full(len(r), task.endowment)
    for _ in range(36):
        left, right = low + 0.49 * (high - low), low + 0.51 * (high - low)
        rising = worth(right) > worth(left)
        low, high = np.where(rising, left, low), np.where(rising, high, right)
    return low


def _takes_safe(task: HoltLaury, r: Floats) -> NDArray[np.bool_]:
    return np.column_stack([_best(pair, r, task.wealth) == 0 for pair in task.pairs])


def _takes_sooner(task: TimeList, delta: Floats, r: ArrayLike | None) -> NDArray[np.bool_]:
    sooner, later = np.array(task.sooner), np.array(task.later)
    if task.risk:
        if r is None:
            raise ValueError("a time list with `risk` needs `r`")
        power = 1 - np.broadcast_to(np.asarray(r, float), delta.shape)[:, None]
        sooner, later = (_gain(power, np.log1p(sums / task.wealth)) for sums in (sooner, later))
    return sooner > later / (1 + delta[:, None]) ** np.array(task.delay)


def _gain(power: Floats, log_growth: Floats) -> Floats:
    """u(wealth + sum) - u(wealth), in units of wealth^power."""
    with np.errstate(invalid="ignore", over="ignore"):
        return np.where(power == 0, log_growth, np.expm1(power * log_growth) / power)


def _record(task: HoltLaury | TimeList, high: NDArray[np.bool_]) -> pd.DataFrame:
    """Row-by-row choices, written as the study's data would hold them."""
    if task.columns and task.codes:
        marks = np.array([task.codes[option] for option in task.options])
        if all(mark.isdecimal() for mark in marks):
            marks = marks.astype(float)
        return pd.DataFrame(np.where(high, *marks), columns=task.columns)
    count = high.sum(axis=1)
    if task.coding == "switch_row":
        number = 1 + (count if _starts_high(task) else task.length - count)
    else:
        number = count if task.coding == f"{task.options[0]}_count" else task.length - count
    return pd.DataFrame({task.column: number.astype(float)})


def _starts_high(task: HoltLaury | TimeList) -> bool:
    """Whether people move from the safe or sooner option to the other as they go down the list."""
    anyone = np.sinh(np.linspace(-12, 12, 2000))
    if isinstance(task, HoltLaury):
        takers = _takes_safe(task, anyone).sum(axis=0)
    else:
        takers = _takes_sooner(task, anyone[anyone > -1], 0.0).sum(axis=0)
    return bool(takers[0] >= takers[-1])
