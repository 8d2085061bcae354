"""Draw a study's effects beside those of the usual shortcuts."""

from pathlib import Path

from prefreg.reporting.fitted import load_fit
from prefreg.reporting.forest_figure import shortcuts_figure
from prefreg.reporting.style import save_figure


def run(study: str, results: Path) -> None:
    fit = load_fit(results / "fits" / study)
    stem = results / "figures" / f"effects_{study}"
    save_figure(shortcuts_figure(fit), stem, fit.study.simulated)
