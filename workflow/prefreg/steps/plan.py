"""Write a plan's table and figure."""

from pathlib import Path

import pandas as pd

from prefreg.atomic import write_text
from prefreg.errors import FitError
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.style import save_figure
from prefreg.reporting.table_files import write_table
from prefreg.simulation.power import power_figure, power_table


def run(
    chunks: list[Path],
    tasks: list[str],
    title: str | None,
    term: str,
    effect: float,
    results: Path,
    summary: Path,
) -> None:
    names = {f"task_{number}": name for number, name in enumerate(tasks, 1)}
    trials = pd.concat(read_csv(chunk).assign(task=names[chunk.parent.name]) for chunk in chunks)
    if not trials["status"].eq("passed").any():
        raise FitError(f"No simulated experiment could be fitted. {trials['cause'].mode().iloc[0]}")
    table = power_table(trials, term, effect, title)
    write_table(table, results / "tables" / "plan")
    save_figure(power_figure(table, term), results / "figures" / "plan", simulated=True)
    write_text(
        summary, f"{table.as_text()}\n\nThe plot is figures/plan.png in the results folder.\n"
    )
