"""Figures 9.1 and 9.2, and the sensitivity figures."""

from pathlib import Path
from typing import cast

import numpy as np
from arviz_stats.base import array_stats
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from prefreg.chapter.catalogue import FIGURES, SENSITIVITY_FIGURES, STUDIES
from prefreg.chapter.layouts import PREFERENCE_EFFECTS
from prefreg.chapter.sensitivity import sensitivity_frame
from prefreg.inference.posterior import Array
from prefreg.inference.summary import require_draws
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.forest_figure import forest_figure
from prefreg.reporting.forest_lines import ForestLine
from prefreg.reporting.style import COLOURS, GREY, house_style, new_figure, save_figure
from prefreg.study.load import load_study
from prefreg.tasks.gneezy_potters import GneezyPotters

_VERSION_COLOURS = {"published": COLOURS[0], "corrected": COLOURS[2]}
_PANEL_TITLES = {"δ": "Weekly discount rate, δ", "r": "Relative risk aversion, r"}
_TAIL = 0.001  # left out on each side, since δ's effect has very long tails


def write_figure(name: str, results: Path, stem: Path) -> None:
    """Write one figure of the catalogue as stem.png and stem.pdf."""
    fits = [load_fit(results / "fits" / study) for study in (FIGURES | SENSITIVITY_FIGURES)[name]]
    if name in SENSITIVITY_FIGURES:
        figure = sensitivity_figure(fits)
    else:
        figure = stake_curve() if name == "figure_9_2" else effect_densities(fits)
    save_figure(figure, stem, any(fit.study.simulated for fit in fits))


@house_style()
def effect_densities(fits: list[Fit]) -> Figure:
    """Figure 9.1, with a row for each version."""
    figure = new_figure(6.5, 0.4 + 2.2 * len(fits))
    grid = figure.subplots(len(fits), len(PREFERENCE_EFFECTS), squeeze=False)
    for row, fit in zip(grid, fits, strict=True):
        require_draws(fit.posterior)
        version = fit.study.name.rpartition("-")[2]
        for axes, (label, term) in zip(row, PREFERENCE_EFFECTS.items(), strict=True):
            _draw_density(axes, fit.posterior.effects[term].ravel(), _VERSION_COLOURS[version])
            axes.set_title(f"{_PANEL_TITLES[label]} ({version})")
        row[0].set_ylabel("Posterior density")
    figure.align_ylabels()
    figure.supxlabel("Marginal effect on the probability of cooperating", fontsize=9)
    return figure


def _draw_density(axes: Axes, draws: Array, colour: str) -> None:
    x, height = kernel_density(draws)
    axes.plot(x, height, color=colour)
    axes.fill_between(x, height, where=x >= 0, color=colour, alpha=0.18, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    chance = f"Pr(effect > 0) = {(draws > 0).mean():.3f}"
    axes.text(1, 0.99, chance, transform=axes.transAxes, ha="right", va="top", fontsize=8)
    axes.set_ylim(0, 1.13 * height.max())
    axes.xaxis.set_major_locator(MaxNLocator(5))


def kernel_density(draws: Array) -> tuple[Array, Array]:
    """A Gaussian kernel with Silverman's bandwidth, which is ggplot2's default."""
    first, last = np.quantile(draws, [_TAIL, 1 - _TAIL])
    kept = draws[(first <= draws) & (draws <= last)]
    x, height, _ = array_stats.kde(
        kept, bw="silverman", grid_len=1024, extend=True, bound_correction=False
    )
    return x, height


@house_style()
def stake_curve() -> Figure:
    """Figure 9.2: the risk aversion at which each stake is best."""
    task = cast(GneezyPotters, load_study(STUDIES["trust_binary-published"]).preferences["r"].first)
    stakes = np.arange(1, 1000) / 10
    figure = new_figure(4.8, 3.2)
    axes = figure.subplots()
    axes.plot(stakes, task.risk_at(stakes))
    axes.set(xlim=(0, 100), ylim=(0, 3))
    axes.set(xlabel="Tokens invested, x", ylabel="Relative risk aversion, r")
    axes.grid()
    return figure


def sensitivity_figure(fits: list[Fit]) -> Figure:
    """One example's effects under each version and variant."""
    frame = sensitivity_frame(fits)
    labels = frame["variant"].mask(frame["status"] == "failed", frame["variant"] + " (failed)")
    columns = frame["term"], labels, frame["mean"], frame["q2.5"], frame["q97.5"]
    coefficients = fits[0].study.family == "ordered_logit"
    return forest_figure(
        list(map(ForestLine, *columns)), "Coefficient" if coefficients else "Marginal effect"
    )
