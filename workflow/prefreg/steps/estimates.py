"""Write a study's table of estimates, and its effects for the terminal."""

from pathlib import Path

from prefreg.atomic import write_text
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.study_tables import effects_table, estimates_table
from prefreg.reporting.table import one_line
from prefreg.reporting.table_files import write_table


def run(study: str, results: Path, effects: Path) -> None:
    fit = load_fit(effects.parent)
    write_table(estimates_table(fit), results / "tables" / f"estimates_{study}")
    caption = f"{study}: average marginal effects on {fit.outcome}"
    table = effects_table(fit.posterior, caption, fit.study.simulated)
    losses = fit.table("flow").query("dropped > 0").itertuples()
    notes = [*(f"Rows dropped: {row.dropped:,} ({row.step})" for row in losses), *fit.study.notes]
    write_text(effects, "\n".join([table.as_text(), *map(one_line, notes)]) + "\n")
