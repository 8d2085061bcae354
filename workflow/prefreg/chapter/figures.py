"""Figures 9.1 and 9.2, and the sensitivity figures."""

from collections.abc import Callable
from pathlib import Path
from typing import cast

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator
from scipy.stats import gaussian_kde

from prefreg.chapter.catalogue import FIGURES, SENSITIVITY_FIGURES, STUDIES
from prefreg.chapter.layouts import LAYOUT_OF, PREFERENCE_EFFECTS, PROBABILITIES, VERSIONS
from prefreg.chapter.sensitivity import sensitivity_frame
from prefreg.chapter.verdict import DIFFERS, compare_exhibit
from prefreg.inference.posterior import Array
from prefreg.inference.summary import require_draws
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.forest_figure import forest_figure
from prefreg.reporting.forest_lines import ForestLine
from prefreg.reporting.style import COLOURS, GREY, house_style, new_figure, save_figure
from prefreg.study.load import load_study
from prefreg.tasks.gneezy_potters import GneezyPotters

_VERSION_COLOURS = {"published": COLOURS[0], "corrected": COLOURS[2]}
_PANEL_TITLES = {"δ": "weekly discount rate, δ", "r": "relative risk aversion, r"}
_TAIL = 0.001  # left out on each side, since δ's effect has very long tails


def write_figure(
    name: str, results: Path, stem: Path, load: Callable[[Path], Fit] = load_fit
) -> None:
    """Write one figure of the catalogue as stem.png and stem.pdf."""
    fits = [load(results / "fits" / study) for study in (FIGURES | SENSITIVITY_FIGURES)[name]]
    if name in SENSITIVITY_FIGURES:
        figure = sensitivity_figure(fits)
    else:
        figure = stake_curve() if name == "figure_9_2" else effect_densities(fits)
    save_figure(figure, stem, any(fit.study.simulated for fit in fits))


@house_style()
def effect_densities(fits: list[Fit]) -> Figure:
    """Figure 9.1, with a row for each version."""
    figure = new_figure(6.5, 0.4 + 2.2 * len(fits))
    grid = figure.subplots(len(fits), len(PREFERENCE_EFFECTS), squeeze=False, sharex="col")
    for row, fit in zip(grid, fits, strict=True):
        require_draws(fit.posterior)
        version = fit.study.name.rpartition("-")[2]
        lines = compare_exhibit(PROBABILITIES, fit).set_index("term")
        for axes, (label, term) in zip(row, PREFERENCE_EFFECTS.items(), strict=True):
            draws = fit.posterior.effects[term].ravel()
            _draw_density(axes, draws, _VERSION_COLOURS[version])
            text = f"Pr(effect > 0) = {(draws > 0).mean():.3f}"
            if version == "published" and not fit.study.simulated:
                differs = ", which differs" * (lines["verdict"][label] == DIFFERS)
                text += f"\nprinted: {lines['printed'][label]}{differs}"
            axes.text(1, 0.99, text, transform=axes.transAxes, ha="right", va="top", fontsize=8)
            axes.set_title(f"{VERSIONS[version]}: {_PANEL_TITLES[label]}", fontsize=9)
        row[0].set_ylabel("Posterior density")
    figure.align_ylabels()
    figure.supxlabel("Marginal effect on the probability of cooperating", fontsize=9)
    return figure


def _draw_density(axes: Axes, draws: Array, colour: str) -> None:
    x, height = kernel_density(draws)
    axes.plot(x, height, color=colour)
    axes.fill_between(x, height, where=x >= 0, color=colour, alpha=0.18, linewidth=0)
    axes.axvline(0, color=GREY, linewidth=0.7, linestyle=(0, (3, 2)))
    axes.set_ylim(0, 1.22 * height.max())
    axes.xaxis.set_major_locator(MaxNLocator(5))


def kernel_density(draws: Array) -> tuple[Array, Array]:
    """A Gaussian kernel with Silverman's bandwidth, which is ggplot2's default."""
    spread = min(1, np.ptp(np.quantile(draws, [0.25, 0.75])) / 1.34 / draws.std(ddof=1))
    first, last = np.quantile(draws, [_TAIL, 1 - _TAIL])
    # With the quantiles as points too, a narrow peak between long tails keeps its shape.
    x = np.union1d(np.linspace(first, last, 256), np.quantile(draws, np.arange(1, 128) / 128))
    return x, gaussian_kde(draws, 0.9 * spread * draws.size**-0.2)(x)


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
    example = frame["example"].iloc[0]
    title = (
        f"Sensitivity of Table {LAYOUT_OF[example].number}: {LAYOUT_OF[example].subject}\n"
        "Diamonds are the two baselines, and each other line alters the one that it names."
    )
    x_label = "Coefficient" if example == "trust_scale" else "Marginal effect"
    figure = forest_figure(list(map(ForestLine, *columns)), x_label, title, VERSIONS.values())
    figure.set_figwidth(10)  # the labels are long
    return figure
