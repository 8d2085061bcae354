"""Write the replication's report."""

from pathlib import Path

from prefreg.chapter.audit import write_audit


def run(studies: list[str], results: Path, page: Path) -> None:
    write_audit(results, page)
