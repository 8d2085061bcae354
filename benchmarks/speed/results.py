"""The CSV file of measurements, and what is computed from its rows."""

import csv
import json
import math
from pathlib import Path
from typing import Any

import pandas as pd

from .jobs import Job

_COLUMNS = [
    *("job", "seed", "status", "wall_s", "cpu_s", "peak_mb"),  # of the whole process
    *("fit_cpu_s", "ess", "rhat", "divergences", "attempts", "means"),
]


def append(path: Path, row: dict[str, Any]) -> None:
    with path.open("a", newline="") as file:
        writer = csv.DictWriter(file, _COLUMNS)
        if not file.tell():
            writer.writeheader()
        writer.writerow(row)


class Results:
    """The latest row of each job."""

    def __init__(self, path: Path) -> None:
        rows = pd.read_csv(path).to_dict("records") if path.exists() else []
        self._rows = {row["job"]: row for row in rows}
        self.seed: int | None = rows[0]["seed"] if rows else None

    def status(self, job: Job) -> str | None:
        """None if it has not been run."""
        return self._rows.get(str(job), {}).get("status")

    def get(self, job: Job, column: str) -> float:
        """NaN unless the job finished."""
        return self._rows[str(job)][column] if self.status(job) == "ok" else math.nan

    def speed(self, job: Job) -> float:
        """Least bulk ESS for each CPU second of fitting."""
        return self.get(job, "ess") / self.get(job, "fit_cpu_s")

    def disagreement(self, first: Job, second: Job) -> float:
        """The largest difference of two posterior means, in Monte Carlo standard errors."""
        if not self.status(first) == self.status(second) == "ok":
            return math.nan
        a, b = (json.loads(self._rows[str(job)]["means"]) for job in (first, second))
        return max(abs(a[k][0] - b[k][0]) / math.hypot(a[k][1], b[k][1]) for k in b)
