"""Write some of the chapter's tables and figures."""

from functools import cache
from pathlib import Path

from prefreg_job import job

from prefreg.chapter.tables import write_table
from prefreg.jobs.attempts import attempt, require
from prefreg.reporting.fitted import load_fit

load = cache(load_fit)
with job(snakemake, despite_failures=True):
    results, outputs = snakemake.params.results, list(map(Path, snakemake.output))
    for stem in dict.fromkeys(output.with_suffix("") for output in outputs):
        with attempt(output for output in outputs if output.with_suffix("") == stem):
            require(snakemake.params.needs[stem.name])
            if stem.parent.name == "tables":
                write_table(stem.name, results, stem, load)
            else:
                from prefreg.chapter.figures import write_figure  # Matplotlib is slow to import

                write_figure(stem.name, results, stem, load)
