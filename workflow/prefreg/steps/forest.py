"""Draw a study's effects beside those of the usual shortcuts."""

from pathlib import Path

from prefreg.reporting.figures import study_figure
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.style import save_figure


def run(study: str, results: Path) -> None:
    fit = load_fit(results / "fits" / study)
    stem = results / "figures" / f"effects_{study}"
    save_figure(study_figure(fit, "forest"), stem, fit.study.simulated)
