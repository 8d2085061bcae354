"""Fail unless the printed numbers were checked and agree."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.chapter.verdict import verify

with job(snakemake):
    write_text(Path(snakemake.output.verified), verify(Path(snakemake.input.verdict)) + "\n")
