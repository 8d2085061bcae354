"""Several studies' effects on one axis."""

from collections.abc import Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from prefreg.reporting.chart import MARKERS, Chart, empty_figure, wrapped
from prefreg.reporting.fitted import Fit
from prefreg.reporting.quantities import (
    Row,
    first_of,
    quantities_of,
    rows_of,
    shared_keys,
    wordings,
)
from prefreg.reporting.style import COLOURS, GREY, house_style, new_figure
from prefreg.reporting.table_foot import headings

_MOST_ROWS = 24  # a page's worth


@house_style()
def coefficient_plot(fits: Sequence[Fit], **changes: Any) -> Chart:
    """The overall effects among the table's rows. `changes` replace keys of their `table`."""
    keys = shared_keys(fits, **changes)
    fits = [fit for fit in fits if not fit.record.failure]
    words = wordings(fits)
    named = set(keys.rows)
    studies = [
        [each for each in quantities_of(fit, wording) if each.is_overall or each.name in named]
        for fit, wording in zip(fits, words, strict=True)
    ]
    rows = rows_of(studies, "effects", keys)
    data, simulated = _numbers(fits, rows), any(fit.study.simulated for fit in fits)
    if not rows:
        return Chart(empty_figure("There are no effects to show."), data, simulated)

    shown, count = rows[:_MOST_ROWS], len(fits)
    figure = new_figure(6.0, min(8.5, 1.0 + len(shown) * (0.2 + 0.08 * count)))
    axes = figure.add_subplot()
    axes.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    styles = zip(headings(fits), cycle(COLOURS), cycle(MARKERS))
    points, names = [], []
    for column, (heading, colour, marker) in enumerate(styles):
        found = [
            (at, q.estimate, q.lower, q.upper) for at, row in enumerate(shown) if (q := row[column])
        ]
        y, estimate, lower, upper = np.reshape(found, (-1, 4)).T
        y = y + 0.62 * (column - (count - 1) / 2) / count
        axes.hlines(y, lower, upper, color=colour, linewidth=1.2)
        points += axes.plot(estimate, y, marker, color=colour, markersize=4)
        names.append(wrapped(f"({column + 1}) {heading}", 30))
    axes.set_yticks(range(len(shown)), [wrapped(first_of(row).label, 34) for row in shown])
    axes.set_yticks(np.arange(len(shown) - 1) + 0.5, minor=True)
    axes.set_ylim(len(shown) - 0.5, -0.5)
    axes.grid(axis="y", which="minor")
    axes.tick_params(axis="y", which="both", length=0, labelsize=9)
    axes.spines["left"].set_visible(False)
    outcomes = {wording.variable(fit.outcome) for fit, wording in zip(fits, words, strict=True)}
    on = f" on {outcomes.pop()}" if len(outcomes) == 1 else ""
    more = f" (the first {len(shown)} of {len(rows)})" * (len(rows) > len(shown))
    axes.set_xlabel(wrapped(f"Average marginal effect{on}, with 95% interval{more}", 64))
    if count > 1:
        figure.legend(points, names, loc="outside upper center", ncols=min(count, 3))
    return Chart(figure, data, simulated)


def _numbers(fits: Sequence[Fit], rows: Sequence[Row]) -> pd.DataFrame:
    lines = [
        (each.name, each.label, fit.study.name, each.estimate, each.lower, each.upper)
        for row in rows
        for fit, each in zip(fits, row, strict=True)
        if each
    ]
    return pd.DataFrame(lines, columns=["term", "label", "study", "mean", "q2.5", "q97.5"])
