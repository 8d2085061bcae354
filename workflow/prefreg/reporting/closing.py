"""What the screen says about each study at the end of a run."""

import textwrap
from collections.abc import Sequence

from prefreg.keys import suggest
from prefreg.reporting.fitted import Fit
from prefreg.reporting.fonts import font_notes
from prefreg.reporting.quantities import quantities_of, shared_keys
from prefreg.reporting.reliability import warnings, with_measurement
from prefreg.reporting.study_tables import effects_table
from prefreg.reporting.table import one_line


def effects_text(fit: Fit) -> str:
    caption = f"{fit.study.name}: average marginal effects on {fit.outcome}"
    table = effects_table(fit.posterior, caption, fit.study.simulated)
    table = with_measurement(table, fit.assessment)
    losses = fit.table("flow").query("dropped > 0").itertuples()
    notes = [*(f"Rows dropped: {row.dropped:,} ({row.step})" for row in losses), *fit.study.notes]
    labels = [*fit.study.study.get("labels", {}).values(), *fit.sample.labels.values()]
    notes += font_notes([fit.study.title, fit.study.formula, *fit.posterior.draws, *labels])
    faults = [textwrap.fill(one_line(fault), 88) for fault in warnings(fit.assessment)]
    return "\n".join([table.as_text(), *faults, *map(one_line, notes)]) + "\n"


def layout_text(fits: Sequence[Fit]) -> str:
    """Names that match nothing. It is no error, since a layout may serve other studies too."""
    keys = shared_keys(fits)
    stated = {"rows": keys.rows, "fold": [name for names in keys.fold.values() for name in names]}
    found = [q for fit in fits if not fit.record.failure for q in quantities_of(fit, fit.wording)]
    return "".join(
        one_line(f"table.{key}: no study has '{name}'. {suggest(name, (q.name for q in found))}")
        + "\n"
        for key, names in stated.items()
        for name in names
        if not any(each.involves([name]) for each in found)
    )
