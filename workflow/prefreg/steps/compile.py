"""Compile the Stan program."""

from pathlib import Path

from prefreg.model.program import executable
from prefreg.results.atomic import write_text


def run(program: str, record: Path) -> None:
    print(f"The program is {executable()}")
    write_text(record, f"{program}\n")
