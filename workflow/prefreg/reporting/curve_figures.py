"""The predicted outcome against each preference, and each preference's distribution."""

from itertools import cycle
from typing import Any

import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from prefreg.inference.summary import require_draws
from prefreg.reporting.chart import DASHES, Chart, empty_figure, wrapped
from prefreg.reporting.fitted import Fit
from prefreg.reporting.style import COLOURS, GREY, house_style, new_figure

_BAR: dict[str, Any] = {"facecolor": "#DDE1E6", "edgecolor": GREY, "linewidth": 0.5}
_OPEN_BAR: dict[str, Any] = _BAR | {"facecolor": "white", "hatch": "////"}
_ACROSS = 3


@house_style()
def prediction_chart(fit: Fit) -> Chart:
    """A panel for each preference in the formula, and a line for each group."""
    data = _curves(fit, "prediction").drop(columns=["part", "end", "open"])
    if data.empty:
        figure = empty_figure("This fit has no predictions along a preference.")
        return Chart(figure, data, fit.study.simulated)
    panels = data.groupby("preference", sort=False)
    across, down = min(len(panels), _ACROSS), -(-len(panels) // _ACROSS)
    figure = new_figure(4.8 if across == 1 else 6.5, (3.3 if across == 1 else 2.8) * down)
    first = None
    for at, (preference, rows) in enumerate(panels):
        axes = figure.add_subplot(down, across, at + 1, sharey=first)
        first = first or axes
        groups = rows.groupby(["by", "group"], sort=False)
        lines, names = [], []
        for ((by, group), points), colour, dash in zip(groups, cycle(COLOURS), cycle(DASHES)):
            lines.append(_line(axes, points, colour, dash))
            names.append(wrapped(fit.wording.value(by, group), 30) if by else "")
        if len(lines) > 1:
            columns = 1 if across > 1 else 2 if max(map(len, names)) > 18 else 3
            axes.legend(lines, names, ncols=columns, loc="lower center", bbox_to_anchor=(0.5, 0.98))
        axes.set_xlabel(wrapped(fit.wording.variable(str(preference)), 60 // across))
        axes.margins(x=0)
        axes.grid(axis="y")
        if at % across == 0:
            axes.set_ylabel(wrapped(_predicted(fit), 42))
    return Chart(figure, data, fit.study.simulated)


@house_style()
def distribution_chart(fit: Fit) -> Chart:
    """A column of panels for each preference, with a panel for each group."""
    data = _curves(fit, "population", "answers")
    if data.empty:
        return Chart(empty_figure("This fit has no distributions."), data, fit.study.simulated)
    preferences = data.groupby("preference", sort=False)
    across, down = len(preferences), int(preferences["group"].nunique().max())
    figure = new_figure(5.4 if across == 1 else 6.5, 1.1 + (1.35 if down > 1 else 1.9) * down)
    for column, (preference, rows) in enumerate(preferences):
        first = None
        for row, ((by, group), own) in enumerate(rows.groupby(["by", "group"], sort=False)):
            at = row * across + column + 1
            axes = figure.add_subplot(down, across, at, sharex=first, sharey=first)
            first = first or axes
            for is_open, bars in own[own["part"] == "answers"].groupby("open"):
                style = _OPEN_BAR if is_open else _BAR
                width = bars["end"] - bars["value"]
                axes.bar(bars["value"], bars["mean"], width, align="edge", **style)
            line = _line(axes, own[own["part"] == "population"], COLOURS[0], "-")
            axes.set_title(
                wrapped(fit.wording.value(by, group), 60 // across) if by else "", size=9
            )
            axes.xaxis.set_major_locator(MaxNLocator(8 // across, steps=[1, 2, 5, 10]))
            axes.set_ylabel("" if column else "Density")
            axes.margins(x=0)
        axes.set_ylim(bottom=0)
        axes.set_xlabel(wrapped(fit.wording.variable(str(preference)), 60 // across))
    legend = {"Population, with 95% band": line, "Answers' intervals": Patch(**_BAR)}
    legend |= {"Open-ended": Patch(**_OPEN_BAR)} if data["open"].eq(1).any() else {}
    figure.legend(legend.values(), legend, loc="outside upper center", ncols=3, fontsize=8)
    return Chart(figure, data, fit.study.simulated)


def _curves(fit: Fit, *parts: str) -> pd.DataFrame:
    require_draws(fit.posterior)
    columns = ["part", "preference", "by", "group", "value", "end", "mean", "q2.5", "q97.5", "open"]
    curves = pd.DataFrame(fit.posterior.curves, columns=columns)
    return curves[curves["part"].isin(parts)].reset_index(drop=True)


def _line(axes: Axes, points: pd.DataFrame, colour: str, dash: str) -> Artist:
    x = points["value"]
    axes.fill_between(x, points["q2.5"], points["q97.5"], color=colour, alpha=0.18, linewidth=0)
    return axes.plot(x, points["mean"], color=colour, linestyle=dash)[0]


def _predicted(fit: Fit) -> str:
    target = fit.effect_on.removeprefix("the ")
    return f"{fit.wording.variable(fit.outcome)}: {target} (95% band)"
