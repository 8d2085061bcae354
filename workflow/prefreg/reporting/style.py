"""The look of every figure, and figure files whose bytes depend on their content alone."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.text import Text
from matplotlib.transforms import Bbox

from prefreg.atomic import write_bytes
from prefreg.reporting.fonts import FONT, fonts_for
from prefreg.reporting.records import SIMULATED

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
INK, GREY = "#1C2430", "#7A8491"
_MARGIN = 0.08  # inches

_SETTINGS: dict[Any, Any] = {
    "text.parse_math": False,  # labels hold users' text, dollar signs included
    "font.family": FONT,
    "font.size": 9,
    "text.color": INK,
    "axes.prop_cycle": cycler(color=COLOURS),
    "axes.titlesize": 10,
    "axes.titlelocation": "left",
    "axes.labelcolor": INK,
    "axes.edgecolor": GREY,
    "axes.linewidth": 0.6,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "grid.color": "#E4E7EB",
    "grid.linewidth": 0.6,
    "legend.frameon": False,
    "lines.linewidth": 1.5,
    "lines.markersize": 4.5,
    "pdf.fonttype": 42,  # journals refuse Type 3 fonts
    **{f"{axis}tick.color": GREY for axis in "xy"},
    **{f"{axis}tick.labelcolor": INK for axis in "xy"},
    **{f"{axis}tick.labelsize": 8 for axis in "xy"},
    **{f"{axis}tick.major.width": 0.6 for axis in "xy"},
}


@contextmanager
def house_style() -> Iterator[None]:
    """Draw in our style, whatever the user's matplotlibrc says. Also a decorator."""
    with matplotlib.rc_context():
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield


@house_style()
def new_figure(width: float = 6.5, height: float = 3.0) -> Figure:
    """An empty figure, in inches. The default width is a page's text width."""
    return Figure(figsize=(width, height), layout="constrained")


def save_figure(figure: Figure, stem: Path, simulated: bool = False) -> None:
    """Write stem.png at print resolution, and stem.pdf."""
    with _laid_out(figure, simulated) as box:
        write_bytes(Path(f"{stem}.png"), _render(figure, box, "png", 300))
        write_bytes(Path(f"{stem}.pdf"), _render(figure, box, "pdf", 300))


def png_bytes(figure: Figure, simulated: bool = False, dpi: int = 170) -> bytes:
    with _laid_out(figure, simulated) as box:
        return _render(figure, box, "png", dpi)


@contextmanager
def _laid_out(figure: Figure, simulated: bool) -> Iterator[Bbox]:
    """The area to save. Laying out takes most of the time, so it is done once for all formats."""
    with house_style():
        # Above the figure's own area, which the saved image grows to include, it hides nothing.
        place = {"ha": "right", "va": "bottom", "weight": "bold", "c": COLOURS[1]}
        stamp = figure.text(0.995, 1, SIMULATED, None, visible=simulated, **place)
        texts = figure.findobj(Text)
        families = fonts_for(text.get_text() for text in texts)[0]
        for text in texts if families[1:] else ():
            text.set_fontfamily(families)
        if engine := figure.get_layout_engine():
            engine.execute(figure)
        figure.set_layout_engine(None)
        # These would move with the edge of the saved area, and cover the stamp.
        loose = [each for each in figure.legends if each.get_bbox_to_anchor() is figure.bbox]
        for legend in loose:
            legend.set_bbox_to_anchor((0, 0, 1, 1), figure.transFigure)
        try:
            yield figure.get_tightbbox().padded(_MARGIN)
        finally:
            stamp.remove()
            for legend in loose:
                legend.set_bbox_to_anchor(None)
            figure.set_layout_engine(engine)


def _render(figure: Figure, box: Bbox, kind: str, dpi: int) -> bytes:
    buffer, undated = io.BytesIO(), {"CreationDate" if kind == "pdf" else "Software": None}
    figure.savefig(buffer, format=kind, dpi=dpi, metadata=undated, bbox_inches=box)
    return buffer.getvalue()
