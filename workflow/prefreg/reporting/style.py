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

from prefreg.atomic import write_bytes
from prefreg.reporting.fonts import FONT, fonts_for
from prefreg.reporting.records import SIMULATED

# From Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
INK, GREY = "#1C2430", "#7A8491"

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
    "savefig.bbox": "tight",
    "savefig.pad_inches": 0.06,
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
    write_bytes(Path(f"{stem}.png"), png_bytes(figure, simulated, dpi=300))
    write_bytes(Path(f"{stem}.pdf"), _render(figure, simulated, "pdf", 300, {"CreationDate": None}))


def png_bytes(figure: Figure, simulated: bool = False, dpi: int = 170) -> bytes:
    return _render(figure, simulated, "png", dpi, {"Software": None})


@house_style()
def _render(
    figure: Figure, simulated: bool, kind: str, dpi: int, metadata: dict[str, Any]
) -> bytes:
    # Above the figure's own area, which the saved image grows to include, it hides nothing.
    stamp = figure.text(
        0.995, 1, SIMULATED, visible=simulated, ha="right", va="bottom", weight="bold", c=COLOURS[1]
    )
    texts = figure.findobj(Text)
    families = fonts_for(text.get_text() for text in texts)[0]
    for text in texts if families[1:] else ():
        text.set_fontfamily(families)
    buffer = io.BytesIO()
    figure.savefig(buffer, format=kind, dpi=dpi, metadata=metadata)
    stamp.remove()
    return buffer.getvalue()
