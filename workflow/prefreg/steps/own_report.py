"""Write the report on a user's studies."""

from pathlib import Path

from prefreg.reporting.records import read_study
from prefreg.reporting.report.page import write_report


def run(studies: list[str], results: Path, page: Path) -> None:
    folders = [results / "fits" / study for study in studies]
    if len(studies) == 1:
        write_report(page, folders, read_study(folders[0]).title or studies[0])
    else:
        write_report(page, folders, f"{len(studies)} studies", loo=results / "tables" / "loo.csv")
