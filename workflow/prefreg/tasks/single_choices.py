"""Intervals from the tasks that have one answer: a stake, boxes, a gamble, or bounds."""

from itertools import permutations

import numpy as np
from numpy.typing import NDArray

from prefreg.study.tasks import Amount, Bomb, Bounds, EckelGrossman, GneezyPotters
from prefreg.tasks.reading import BadAnswer, Reading, from_numbers, one_cell_each, whole_numbers
from prefreg.tasks.utility import Floats, curved_discount, find_cutoff, preferred_ranges


def _unrounded(task: Amount, chosen: NDArray[np.int64]) -> tuple[Floats, Floats]:
    """The least and the most that someone who chose these amounts may have wanted."""
    heaps = [chosen % task.units == 0, chosen % 10 == 0, chosen % 5 == 0]
    reach = np.select(heaps, [10, 5, 2.5], 0.5) if task.rounding == "heaped" else 0.5
    return chosen - reach, chosen + reach


def stake_to_risk(task: GneezyPotters, stake: Floats) -> Floats:
    """The r for which a stake is best: infinite at nothing, and -inf at everything."""
    inside = (stake > 0) & (stake < task.endowment)
    interior = np.where(inside, stake, np.nan)
    odds = task.win_chance * (task.multiple - 1) / (1 - task.win_chance)
    spread = task.multiple * interior / (task.wealth + task.endowment - interior)
    return np.where(inside, np.log(odds) / np.log1p(spread), np.where(stake > 0, -np.inf, np.inf))


def read_stakes(task: GneezyPotters, stakes: Floats) -> Reading:
    """Gneezy-Potters: the larger the stake, the lower r."""
    tokens = whole_numbers(stakes, 0, task.units, "Check `endowment` and `step`.", task.step)
    # In whole tokens' shares, so that the top of the range is exactly the endowment.
    least, most = (amount / task.units * task.endowment for amount in _unrounded(task, tokens))
    return from_numbers(stakes, stake_to_risk(task, most), stake_to_risk(task, least))


def _box_cutoffs(task: Bomb, between: Floats) -> Floats:
    """The r that is indifferent between half a box fewer and half a box more than `between`."""
    fewer = between - 0.5
    inside = (fewer >= 1) & (fewer <= task.boxes - 2)
    boxes = np.where(inside, fewer, 1)
    added_risk = 1 / (task.boxes - boxes - 1)
    if task.wealth:
        pay = boxes * task.box_value
        cutoffs = find_cutoff(
            lambda r: curved_discount(r, task.wealth, pay, pay + task.box_value) < added_risk
        )
    else:
        cutoffs = 1 - np.log1p(added_risk) / np.log1p(1 / boxes)
    highest = np.inf if task.wealth else 1.0
    return np.where(inside, cutoffs, np.where(fewer < 1, highest, -np.inf))


def read_boxes(task: Bomb, boxes: Floats) -> Reading:
    """The bomb task. Taking no box, or every box, earns nothing for sure."""
    chosen = whole_numbers(boxes, 0, task.boxes, hint="Check `boxes`.")
    sensible = chosen.clip(1, task.boxes - 1)
    least, most = _unrounded(task, chosen if task.rounding == "heaped" else sensible)
    lower, upper = _box_cutoffs(task, most), _box_cutoffs(task, least)
    return from_numbers(boxes, lower, upper, dominated=chosen != sensible)


def read_gambles(task: EckelGrossman, numbers: Floats) -> Reading:
    """Eckel-Grossman: a gamble's interval is where it beats all the others."""
    count = len(task.gambles)
    chosen = whole_numbers(numbers, 1, count, hint="Gambles are numbered from 1.") - 1
    first, second = zip(*permutations(task.lotteries, 2), strict=True)
    starts, ends = preferred_ranges(first, second, task.wealth)
    # Gambles that are alike set no bound on each other.
    lower = np.fmax.reduce(starts.reshape(count, -1), axis=1, initial=-np.inf)
    upper = np.fmin.reduce(ends.reshape(count, -1), axis=1, initial=np.inf)
    spread = np.abs(np.diff(task.gambles)).ravel()
    dominated = lower >= upper
    nearest = np.where(dominated, np.inf, np.abs(spread[:, None] - spread)).argmin(axis=1)
    counted = np.where(dominated, nearest, np.arange(count))[chosen]
    return from_numbers(numbers, lower[counted], upper[counted], dominated=dominated[chosen])


def read_bounds(task: Bounds, lower: Floats, upper: Floats) -> Reading:
    """The user's own bounds."""
    missing = np.isnan(lower) & np.isnan(upper)
    lower = np.where(np.isnan(lower), -np.inf, lower)
    upper = np.where(np.isnan(upper), np.inf, upper)
    for position in np.flatnonzero(lower >= upper):
        raise BadAnswer(
            int(position),
            f"the lower bound, {lower[position]:g}, is not below the upper bound in "
            f"'{task.upper}', {upper[position]:g}.",
        )
    labels = [f"{low!r} to {high!r}" for low, high in np.c_[lower, upper].tolist()]
    choice = np.where(missing, "no answer", labels)
    return one_cell_each(lower, upper, choice=choice, value=np.nan, missing=missing)
