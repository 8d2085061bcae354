"""A figure for a paper, with the numbers that it draws."""

import textwrap
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
from matplotlib.figure import Figure

from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.style import new_figure, png_bytes, save_figure
from prefreg.reporting.table import one_line

# So that lines differ in print without colour.
MARKERS = "osD^vPX"
DASHES = ("-", "--", "-.", ":")


@dataclass(frozen=True, eq=False)
class Chart:
    figure: Figure
    data: pd.DataFrame
    simulated: bool = False

    def _repr_png_(self) -> bytes:
        return png_bytes(self.figure, self.simulated, dpi=110)


def write_chart(chart: Chart, stem: Path) -> None:
    """Write stem.png, stem.pdf and stem.csv."""
    write_csv(chart.data, Path(f"{stem}.csv"), chart.simulated)
    save_figure(chart.figure, stem, chart.simulated)


def empty_figure(message: str) -> Figure:
    figure = new_figure(4.0, 0.6)
    figure.text(0.5, 0.5, message, ha="center", va="center")
    return figure


def wrapped(label: str, width: int) -> str:
    return textwrap.fill(one_line(label), width, max_lines=3, placeholder="…")
