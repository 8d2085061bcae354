"""Compile the Stan program."""

from pathlib import Path

from prefreg.atomic import write_text
from prefreg.inference.program import executable


def run(program: str, record: Path) -> None:
    print(f"The program is {executable()}")
    write_text(record, f"{program}\n")
