"""Set several studies side by side."""

from pathlib import Path

from prefreg.reporting.comparison import loo_table, side_by_side
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.table_files import write_table

PRELOAD = ("arviz_stats.base",)


def run(studies: list[str], results: Path) -> None:
    fits = [load_fit(results / "fits" / study) for study in studies]
    write_table(side_by_side(fits), results / "tables" / "side_by_side")
    write_table(loo_table(fits), results / "tables" / "loo")
