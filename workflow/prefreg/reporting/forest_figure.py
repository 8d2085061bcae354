"""Forest plots."""

import math
from collections.abc import Collection, Sequence
from dataclasses import astuple

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from prefreg.inference.summary import require_draws
from prefreg.reporting.chart import Chart, empty_figure, wrapped
from prefreg.reporting.fitted import Fit
from prefreg.reporting.forest_lines import ForestLine, by_group, shortcut_estimates
from prefreg.reporting.style import COLOURS, GREY, INK, house_style, new_figure

_PANELS_ACROSS = 3
_MOST_PANELS = 24  # a page's worth; a categorical term may have hundreds of effects


def shortcuts_chart(fit: Fit) -> Chart:
    """A study's effects beside those of the usual shortcuts."""
    require_draws(fit.posterior)
    lines = shortcut_estimates(fit)
    data = pd.DataFrame(map(astuple, lines), columns=["label", "method", "mean", "q2.5", "q97.5"])
    return Chart(forest_figure(lines), data, fit.study.simulated)


@house_style()
def forest_figure(
    estimates: Sequence[ForestLine],
    x_label: str = "Marginal effect",
    title: str = "",
    baselines: Collection[str] = (),
) -> Figure:
    """A panel for each group, and a line for each label. Baselines, or the first, stand out."""
    if not estimates:
        return empty_figure("There are no estimates to compare.")
    groups = list(by_group(estimates).items())
    shown = groups[:_MOST_PANELS]
    labels = list(dict.fromkeys(estimate.label for estimate in estimates))
    across = 2 if len(shown) == 4 else min(len(shown), _PANELS_ACROSS)
    down = math.ceil(len(shown) / across)
    figure = new_figure(
        min(6.5, 1.5 + 2.2 * across), (0.7 if title else 0.3) + down * (0.65 + 0.2 * len(labels))
    )
    grid = figure.add_gridspec(down, across, wspace=0.08, hspace=0.1)
    for position, (group, lines) in enumerate(shown):
        axes = figure.add_subplot(grid[position])
        axes.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
        for line in lines:
            y = labels.index(line.label)
            bold = line.label in (baselines or labels[:1])
            colour, marker = (COLOURS[0], "D") if bold else (INK, "o")
            axes.plot([line.lower, line.upper], [y, y], color=colour, linewidth=2 if bold else 1.2)
            axes.plot(line.mean, y, marker, color=colour, mfc=colour if bold else "white")
        ticks = [wrapped(label, 50) if position % across == 0 else "" for label in labels]
        axes.set_yticks(range(len(labels)), ticks)
        axes.set_ylim(len(labels) - 0.4, -0.6)
        axes.set_title(wrapped(group, 66 // across), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
    if title:
        figure.suptitle(title, x=0, ha="left", fontsize=9)
    more = f" (the first {len(shown)} of {len(groups)})" if len(groups) > len(shown) else ""
    figure.supxlabel(f"{x_label}: posterior mean and 95% interval{more}", fontsize=9)
    return figure
