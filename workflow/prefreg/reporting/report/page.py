"""Assemble the report and render it."""

import base64
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import jinja2

from prefreg.atomic import write_text
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.forest_lines import by_group
from prefreg.reporting.records import SIMULATED
from prefreg.reporting.report.all_studies import (
    comparison_section,
    overview_section,
    reproduction_section,
)
from prefreg.reporting.report.blocks import ReportSection
from prefreg.reporting.report.one_study import study_section
from prefreg.reporting.table import DIFFERS_MARK, Table, decimals_for, format_number, with_minus

_PHONE_CHARACTERS = 48


def write_report(
    path: Path,
    studies: Iterable[Path | Fit],
    title: str = "Results",
    opening: Sequence[ReportSection] = (),
    loo: Path | None = None,
    subtitle: str = "",
) -> None:
    """Write the page. `opening` sections come first, in place of the studies' comparison."""
    fits = [load_fit(study) if isinstance(study, Path) else study for study in studies]
    sections = list(opening)
    if len(fits) > 1:
        sections.append(overview_section(fits))
        if not opening:
            sections.append(comparison_section(fits, loo))
    sections += map(study_section, fits)
    if sampled := [fit for fit in fits if fit.sampled]:
        sections.append(reproduction_section(sampled))
    write_text(path, _render(title, subtitle, sections, fits))


def _render(title: str, subtitle: str, sections: list[ReportSection], fits: list[Fit]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        SIMULATED=SIMULATED, DIFFERS_MARK=DIFFERS_MARK, decimals_for=decimals_for, scale=_scale
    )
    environment.filters.update(
        by_group=by_group,
        own_lines=_own_lines,
        number=format_number,
        with_minus=with_minus,
        kind=lambda block: type(block).__name__,
        base64=lambda content: base64.b64encode(content).decode(),
    )
    return environment.get_template("page.html").render(
        title=title,
        subtitle=subtitle,
        sections=sections,
        studies=[fit.study.name for fit in fits],
        simulated=[fit.study.name for fit in fits if fit.study.simulated],
        all_simulated=all(fit.study.simulated for fit in fits if not fit.record.failure),
        failed=[fit.study.name for fit in fits if fit.record.failure],
    )


def _own_lines(table: Table) -> list[bool]:
    """The columns of text that take a line each on a phone, so that the numbers stay in view."""
    words = [max(heading.split(), key=len, default="") for heading in table.headings]
    widths = [max(map(len, column)) for column in zip(words, *table.cells, strict=True)]
    if sum(width + 2 for width in widths) <= _PHONE_CHARACTERS:
        return [False] * len(widths)
    return [
        not numeric and (position == 0 or width > 12)
        for position, (numeric, width) in enumerate(zip(table.numeric, widths, strict=True))
    ]


def _scale(values: list[float]) -> Callable[[float], str]:
    """Place numbers along a track that spans these values and zero, in percent of its length."""
    low, high = min([0, *values]), max([0, *values])
    return lambda value: f"{100 * (value - low) / (high - low or 1):.1f}%"
