"""Compile the Stan program."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.inference.program import executable, program_key

with job(snakemake):
    print(f"The program is {executable()}")
    write_text(Path(snakemake.output.record), f"{program_key()}\n")
