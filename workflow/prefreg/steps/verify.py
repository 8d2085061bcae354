"""Fail unless the printed numbers were checked and agree."""

from pathlib import Path

from prefreg.chapter.verdict import verify
from prefreg.results.atomic import write_text


def run(verdict: Path, verified: Path) -> None:
    write_text(verified, verify(verdict) + "\n")
