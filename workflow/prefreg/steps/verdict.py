"""Compare the chapter's printed numbers with ours."""

from pathlib import Path

from prefreg.chapter.verdict import write_verdict


def run(results: Path, verdict: Path) -> None:
    write_verdict(results, verdict)
