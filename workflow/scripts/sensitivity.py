"""Write the report again with the sensitivity results, and say where they are."""

from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.chapter.audit import write_audit
from prefreg.jobs.attempts import require

WHERE = """\
The sensitivity results are in the report. In the same folder, tables/sensitivity.* and
tables/trust_by_degree.* tabulate them, and figures/sensitivity_* draw them.
"""

with job(snakemake, despite_failures=True):
    page = Path(snakemake.input.page)
    require([page])
    write_audit(page.parent, page, sensitivity=True)
    write_text(Path(snakemake.output.pointer), WHERE)
