"""Clean one of the chapter's data sets."""

from pathlib import Path

from prefreg_job import job

from prefreg.chapter.cleaning import write_cleaned
from prefreg.chapter.sources import RawFile

with job(snakemake):
    raw = RawFile(Path(snakemake.input.raw), snakemake.params.origin)
    write_cleaned(snakemake.wildcards.data_set, raw, Path(snakemake.output[0]).parent)
