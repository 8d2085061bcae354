"""Compare the chapter's printed numbers with ours."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.chapter.verdict import read_verdict, tally, write_verdict

with job(snakemake, despite_failures=True):
    verdict = Path(snakemake.output.verdict)
    write_verdict(verdict.parent, verdict)
    write_text(Path(snakemake.output.tally), tally(read_verdict(verdict)) + "\n")
