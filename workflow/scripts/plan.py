"""Write a plan's table and figure."""

from pathlib import Path

from prefreg_job import job

import pandas as pd

from prefreg.atomic import write_text
from prefreg.errors import FitError
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.style import save_figure
from prefreg.reporting.table_files import write_table
from prefreg.simulation.power import power_figure, power_table

with job(snakemake):
    params, chunks = snakemake.params, map(Path, snakemake.input.chunks)
    names = {f"task_{number}": name for number, name in enumerate(params.tasks, 1)}
    trials = pd.concat(read_csv(chunk).assign(task=names[chunk.parent.name]) for chunk in chunks)
    if not trials["status"].eq("passed").any():
        raise FitError(f"No simulated experiment could be fitted. {trials['cause'].mode().iloc[0]}")
    table = power_table(trials, params.term, params.effect, params.title)
    write_table(table, params.results / "tables" / "plan")
    figure = power_figure(table, params.term)
    save_figure(figure, params.results / "figures" / "plan", simulated=True)
    where = "The plot is figures/plan.png in the results folder."
    write_text(Path(snakemake.output.summary), f"{table.as_text()}\n\n{where}\n")
