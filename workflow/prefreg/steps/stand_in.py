"""Simulate one of the authors' raw files."""

from pathlib import Path

from prefreg.chapter.stand_in import write_stand_in


def run(data_set: str, raw: Path) -> None:
    write_stand_in(data_set, raw)
