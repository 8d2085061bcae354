"""Run some replications of one calibration study."""

from pathlib import Path

from prefreg.reporting.csv_files import write_csv
from prefreg.simulation.calibration import calibrate
from prefreg.study.schema import Study


def run(study_keys: Study, first: int, last: int, rows: Path) -> None:
    write_csv(calibrate(study_keys, range(first, last + 1)), rows, simulated=True)
