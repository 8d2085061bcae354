"""Write the calibration's tables and rank plots."""

from pathlib import Path

from prefreg_job import job

import pandas as pd

from prefreg.atomic import write_text
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.style import save_figure
from prefreg.reporting.table_files import write_table
from prefreg.simulation.calibration_tables import overview_table, quantities_table
from prefreg.simulation.rank_figure import rank_figure

with job(snakemake):
    results, chunks = snakemake.params.results, list(map(Path, snakemake.input.chunks))
    studies = {
        name: pd.concat(read_csv(chunk) for chunk in chunks if chunk.parent.name == name)
        for name in dict.fromkeys(chunk.parent.name for chunk in chunks)
    }
    overview = overview_table(studies)
    write_table(overview, results / "tables" / "calibration")
    write_table(quantities_table(studies), results / "tables" / "calibration_by_quantity")
    save_figure(rank_figure(studies), results / "figures" / "calibration", simulated=True)
    write_text(Path(snakemake.output.summary), overview.as_text() + "\n")
