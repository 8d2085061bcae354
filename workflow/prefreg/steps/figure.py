"""Draw one of the chapter's figures."""

from pathlib import Path

from prefreg.chapter.figures import write_figure


def run(name: str, results: Path) -> None:
    write_figure(name, results, results / "figures" / name)
