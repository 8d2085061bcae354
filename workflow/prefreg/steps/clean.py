"""Clean one of the chapter's data sets."""

from pathlib import Path

from prefreg.chapter.cleaning import write_cleaned
from prefreg.chapter.sources import Origin, RawFile


def run(data_set: str, raw: Path, origin: Origin, results: Path) -> None:
    write_cleaned(data_set, RawFile(raw, origin), results / "cleaned")
