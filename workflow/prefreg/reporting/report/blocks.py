"""What a report is made of. All text in these is escaped when the page is rendered."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from prefreg.reporting.forest_lines import ForestLine
from prefreg.reporting.table import Table

Tone = Literal["good", "warn", "bad", "plain"]


@dataclass(frozen=True)
class Heading:
    text: str


@dataclass(frozen=True)
class Callout:
    """A finding that no reader should miss."""

    title: str
    text: str = ""
    tone: Tone = "plain"
    evidence: Sequence[str] = ()  # folded away


@dataclass(frozen=True)
class Picture:
    png: bytes
    caption: str


@dataclass(frozen=True)
class Forest:
    """Estimates with their intervals: a panel for each group."""

    estimates: Sequence[ForestLine]
    caption: str = ""
    simulated: bool = False
    one_scale: bool = False  # for groups in the same units
    decimals: int | None = None  # by default, as suits each panel


@dataclass(frozen=True)
class Bar:
    label: str
    value: float
    text: str  # printed beside the bar
    band: tuple[float, float] | None = None  # a range to compare the value with
    marked: bool = False  # drawn hatched
    detail: str = ""  # a second label


@dataclass(frozen=True)
class Bars:
    bars: Sequence[Bar]
    caption: str
    simulated: bool = False


@dataclass(frozen=True)
class Details:
    """Blocks that are folded away until the reader opens them."""

    summary: str
    blocks: Sequence["Block"]


type Block = str | Heading | Callout | Table | Picture | Forest | Bars | Details


@dataclass(frozen=True)
class ReportSection:
    title: str
    blocks: Sequence[Block]
