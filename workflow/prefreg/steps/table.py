"""Write one of the chapter's tables."""

from pathlib import Path

from prefreg.chapter.tables import write_table


def run(name: str, results: Path) -> None:
    write_table(name, results, results / "tables" / name)
