"""The figures that every study has."""

import math
import textwrap
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from prefreg.inference.posterior import PredictiveCheck
from prefreg.inference.summary import require_draws
from prefreg.reporting.estimate import Estimate, by_group, shortcut_estimates
from prefreg.reporting.fitted import Fit
from prefreg.reporting.head_counts import interval_label
from prefreg.reporting.style import COLOURS, GREY, INK, house_style, new_figure
from prefreg.reporting.table import one_line

_PANELS_ACROSS = 3
_MOST_PANELS = 24  # a page's worth; a categorical term may have hundreds of effects


def study_figure(fit: Fit, kind: str) -> Figure:
    """A study's "forest", "predictive" or "intervals" figure."""
    if kind == "intervals":
        return intervals_figure(fit.head_counts)
    require_draws(fit.posterior)
    if kind == "predictive":
        return predictive_figure(fit.posterior.predictive, fit.outcome)
    return forest_figure(shortcut_estimates(fit.assessment) if fit.assessment else [])


@house_style()
def forest_figure(estimates: Sequence[Estimate], x_label: str = "Marginal effect") -> Figure:
    """A panel for each group, with a line for each label. The first label stands out."""
    if not estimates:
        return _empty("There are no estimates to compare.")
    groups = list(by_group(estimates).items())
    shown = groups[:_MOST_PANELS]
    labels = list(dict.fromkeys(estimate.label for estimate in estimates))
    across = 2 if len(shown) == 4 else min(len(shown), _PANELS_ACROSS)
    down = math.ceil(len(shown) / across)
    figure = new_figure(min(6.5, 1.5 + 2.2 * across), 0.3 + down * (0.65 + 0.2 * len(labels)))
    grid = figure.add_gridspec(down, across, wspace=0.08, hspace=0.1)
    for position, (group, lines) in enumerate(shown):
        axes = figure.add_subplot(grid[position])
        axes.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
        for line in lines:
            y = labels.index(line.label)
            colour, marker = (COLOURS[0], "D") if y == 0 else (INK, "o")
            axes.plot([line.lower, line.upper], [y, y], color=colour, linewidth=1.2 if y else 2)
            axes.plot(line.mean, y, marker, color=colour, mfc="white" if y else colour)
        ticks = [_wrap(label, 40) if position % across == 0 else "" for label in labels]
        axes.set_yticks(range(len(labels)), ticks)
        axes.set_ylim(len(labels) - 0.4, -0.6)
        axes.set_title(_wrap(group, 66 // across), fontsize=9)
        axes.xaxis.set_major_locator(MaxNLocator(4, steps=[1, 2, 5, 10]))
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0)
    more = f" (the first {len(shown)} of {len(groups)})" if len(groups) > len(shown) else ""
    figure.supxlabel(f"{x_label}: posterior mean and 95% interval{more}", fontsize=9)
    return figure


@house_style()
def predictive_figure(check: PredictiveCheck | None, outcome: str = "Outcome") -> Figure:
    """The observed share of each category or bin, against the model's replications."""
    if check is None:
        return _empty("This fit has no predictive check.")
    lower, middle, upper = np.quantile(check.replicated, [0.025, 0.5, 0.975], axis=0)
    y = np.arange(len(check.labels))
    figure = new_figure(5.0, 1.2 + 0.22 * len(y))
    axes = figure.subplots()
    axes.barh(y, check.observed, 0.7, color=COLOURS[5], alpha=0.6, label="Observed")
    spread = [middle - lower, upper - middle]
    axes.errorbar(middle, y, xerr=spread, fmt="o", color=INK, label="Replicated, with 95% interval")
    axes.set_yticks(y, [_wrap(label, 30) for label in check.labels])
    axes.set(xlabel="Share of observations", ylabel=one_line(outcome), ylim=(len(y) - 0.4, -0.6))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.xaxis.set_major_locator(MaxNLocator(6, steps=[1, 2, 5, 10]))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


@house_style()
def intervals_figure(counts: Mapping[str, pd.DataFrame]) -> Figure:
    """The people in each interval, from `head_counts`, with a panel for each preference."""
    if not counts:
        return _empty("This study has no preferences.")
    heights = [3.5 + len(rows) for rows in counts.values()]
    figure = new_figure(5.0, 0.18 * sum(heights) + 0.2)
    panels = figure.subplots(len(counts), squeeze=False, height_ratios=heights)[:, 0]
    for axes, (name, rows) in zip(panels, counts.items(), strict=True):
        unbounded = rows["open"]
        for part, label, colour, hatch in [
            (rows[~unbounded], "Closed", COLOURS[0], None),
            (rows[unbounded], "Open-ended or capped", COLOURS[4], "////"),
        ]:
            if len(part):
                bars = axes.barh(part.index, part["people"], 0.75, label=label, color=colour)
                for bar in bars:
                    bar.set(hatch=hatch, edgecolor="white", linewidth=0)
                axes.bar_label(bars, fmt="{:,.0f}", padding=2, fontsize=8)
        axes.set_yticks(rows.index, list(map(interval_label, rows["lower"], rows["upper"])))
        axes.set(xlabel="People", ylabel=f"Interval of {one_line(name)}")
        axes.set(ylim=(len(rows) - 0.4, -0.6), xmargin=0.1)
        axes.xaxis.set_major_locator(MaxNLocator(6, integer=True))
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=2, borderaxespad=0)
    return figure


def _empty(message: str) -> Figure:
    figure = new_figure(4.0, 0.6)
    figure.text(0.5, 0.5, message, ha="center", va="center")
    return figure


def _wrap(label: str, width: int) -> str:
    return textwrap.fill(one_line(label), width, max_lines=3, placeholder="…")
