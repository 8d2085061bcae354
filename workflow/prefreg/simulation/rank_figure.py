"""Each calibration study's rank ECDFs, less the uniform one, in a simultaneous band."""

import math
from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from prefreg.reporting.style import COLOURS, GREY, house_style, new_figure
from prefreg.simulation.calibration_tables import ALPHA, passed
from prefreg.simulation.recovery import RANK_DRAWS
from prefreg.simulation.uniformity import Uniformity, cumulative_counts, expected_shares

_COLUMNS = 3


@house_style()
def rank_figure(studies: Mapping[str, pd.DataFrame]) -> Figure:
    """A panel for each study and a line for each quantity. Lines that leave the band are named."""
    lines = math.ceil(len(studies) / _COLUMNS)
    figure = new_figure(7.5, 0.4 + 1.8 * lines)
    panels = figure.subplots(lines, _COLUMNS, sharex=True, squeeze=False).ravel()
    for axes, (name, rows) in zip(panels, studies.items(), strict=False):
        axes.set_title(name)
        if len(fits := passed(rows)):
            _draw(axes, fits)
    for axes in panels[len(studies) :]:
        axes.remove()
    figure.supylabel("ECDF less the uniform's", size="medium")
    figure.supxlabel(
        "Rank of the true value among the draws. "
        f"With chance {1 - ALPHA:.0%}, all of a correct model's lines stay in the band.",
        size="medium",
    )
    return figure


def _draw(axes: Axes, fits: pd.DataFrame) -> None:
    count, share = fits["replication"].nunique(), expected_shares(RANK_DRAWS)
    lower, upper = Uniformity(count, RANK_DRAWS).band(ALPHA / fits["term"].nunique())
    axes.fill_between(
        share, lower / count - share, upper / count - share, color=GREY, alpha=0.2, linewidth=0
    )
    strays = 0
    for term, own in fits.groupby("term", sort=False):
        counts = cumulative_counts(own["rank"].to_numpy(int), RANK_DRAWS)
        (line,) = axes.plot(share, counts / count - share, color=COLOURS[0], lw=0.6, alpha=0.7)
        if np.any((counts < lower) | (counts > upper)):
            line.set(color=COLOURS[1 + strays % (len(COLOURS) - 1)], lw=1.3, alpha=1, label=term)
            strays += 1
    if strays:
        low, high = axes.get_ylim()
        axes.set_ylim(low, high + 0.14 * (high - low) * math.ceil(strays / 2))
        axes.legend(loc="upper center", ncols=2, fontsize=6.5, handlelength=1, columnspacing=0.8)
