"""Simulate one of the authors' raw files."""

from pathlib import Path

from prefreg_job import job

from prefreg.chapter.stand_in import write_stand_in

with job(snakemake):
    write_stand_in(snakemake.params.data_set, Path(snakemake.output.raw))
