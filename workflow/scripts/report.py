"""Write the replication's report."""

from pathlib import Path

from prefreg_job import job

from prefreg.chapter.audit import write_audit

with job(snakemake, despite_failures=True):
    page = Path(snakemake.output.page)
    write_audit(page.parent, page, snakemake.params.sensitivity)
