"""Write the replication's report."""

from pathlib import Path

from prefreg.chapter.audit import sections
from prefreg.reporting.report.page import write_report

TITLE = "Replication and audit of chapter 9"


def run(studies: list[str], results: Path, page: Path) -> None:
    write_report(page, [results / "fits" / study for study in studies], TITLE, sections(results))
