"""Several studies, ranked by leave-one-out prediction."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from prefreg.checks.loo import Predictand, rank_studies
from prefreg.reporting.fitted import Fit
from prefreg.reporting.migrations import read_json
from prefreg.reporting.store import load_posterior
from prefreg.reporting.table import Table

_LOO_COLUMNS = {
    "study": "Study",
    "elpd": "ELPD",
    "se": "SE",
    "elpd_diff": "Difference",
    "se_diff": "Its SE",
    "p_loo": "Parameters",
    "max_k": "Largest k",
    "remark": "Remark",
}
_LOO_NOTES = [
    "ELPD is the expected log probability of a left-out person's outcomes, given their choices in"
    " the tasks; higher is better. A difference within two standard errors is weak evidence.",
    "A person is left out with all their rows, but their session or group stays in.",
    "Parameters is their effective number, and k is the Pareto diagnostic.",
]


def loo_table(fits: Sequence[Fit]) -> Table:
    """The studies ranked by how well they predict a person who was left out."""
    folders = {fit.study.name: fit.folder for fit in fits if not fit.record.failure}

    def log_likelihood(name: str) -> np.ndarray | None:
        return load_posterior(folders[name], likelihood=True).log_likelihood

    studies = {name: Predictand.of(read_json(f, "problem.json")) for name, f in folders.items()}
    frame = rank_studies(studies, log_likelihood)
    for fit in fits:
        if fit.record.failure:
            frame.loc[len(frame), ["study", "remark"]] = [fit.study.name, "Its fit failed."]
    return loo_view(frame, any(fit.study.simulated for fit in fits))


def loo_view(frame: pd.DataFrame, simulated: bool) -> Table:
    """The table for the rows of `loo_table`, or of its CSV file."""
    columns = {name: text for name, text in _LOO_COLUMNS.items() if frame[name].notna().any()}
    digits = dict.fromkeys(_LOO_COLUMNS, 1) | {"max_k": 2}
    notes = _LOO_NOTES if "elpd" in columns else []
    return Table(frame, "Leave-one-out comparison", notes, simulated, columns, digits)
