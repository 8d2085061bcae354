"""Fail unless the printed numbers were checked and agree."""

from pathlib import Path

from prefreg.atomic import write_text
from prefreg.chapter.verdict import verify


def run(verdict: Path, verified: Path) -> None:
    write_text(verified, verify(verdict) + "\n")
