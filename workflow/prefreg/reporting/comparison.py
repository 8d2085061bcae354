"""Several studies side by side."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from prefreg.checks.loo import Predictand, rank_studies
from prefreg.reporting.fitted import Fit
from prefreg.reporting.migrations import read_json
from prefreg.reporting.store import load_posterior
from prefreg.reporting.study_tables import (
    MFX_NOTE,
    divergence_note,
    population_notes,
)
from prefreg.reporting.table import Table, decimals_for, format_number

_KINDS = ("coefficient", "effect", "parameter")
_STATISTICS = ["mean", "sd", "q2.5", "q97.5"]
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
    "Parameters is their effective number, and k is the Pareto diagnostic.",
]


def side_by_side(fits: Sequence[Fit], kinds: Sequence[str] = _KINDS) -> Table:
    """A regression table with a column for each study that passed its diagnostics."""
    passed = [fit for fit in fits if not fit.record.failure]
    names = [f"({number}) {fit.study.name}" for number, fit in enumerate(passed, 1)]
    estimates = [_by_term(fit) for fit in passed]
    keys = list(dict.fromkeys(key for study in estimates for key in study))

    shown, tidy = [], []
    for kind, term in (key for wanted in kinds for key in keys if key[0] == wanted):
        found = [study.get((kind, term)) for study in estimates]
        shown.append([term, *(_rounded(row, "mean") if row else "" for row in found)])
        shown.append(["", *(_interval(row) if row else "" for row in found)])
        tidy += [[kind, term, s, *(row[s] if row else None for row in found)] for s in _STATISTICS]
    shown.append(["Outcome", *(fit.outcome for fit in passed)])
    shown.append(["Family", *(fit.study.family for fit in passed)])
    for label, field in {"People": "people", "Observations": "n"}.items():
        counts = [getattr(fit.record, field) for fit in passed]
        shown.append([label, *(f"{count:,}" for count in counts)])
        tidy.append(["sample", label.lower(), "count", *counts])

    notes = ["Posterior means, with 95% intervals below."] + [MFX_NOTE] * ("effect" in kinds)
    notes += population_notes([row[0] for row in shown])
    for fit in fits:
        failed = ["left out, as its fit failed."] if fit.record.failure else []
        own = failed or [*fit.record.outcome_notes, *divergence_note(fit.record)]
        notes += [f"{fit.study.name}: {note}" for note in own]
    for fit in passed:
        tidy += [["note", note, fit.study.name] for note in fit.record.outcome_notes]
    return Table(
        pd.DataFrame(shown, columns=["Term", *names]),
        "Studies side by side",
        notes,
        any(fit.study.simulated for fit in fits),
        figures=names,
        tidy=pd.DataFrame(tidy, columns=["kind", "term", "statistic", *names]),
    )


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


def _by_term(fit: Fit) -> dict[tuple[str, str], dict[str, float]]:
    rows = fit.estimates[fit.estimates["category"].isna() & fit.estimates["gap"].ne("share")]
    return {(row["kind"], row["term"]): row for row in rows.to_dict("records")}


def _rounded(row: dict[str, float], statistic: str) -> str:
    return format_number(row[statistic], decimals_for(row["sd"] or row["mean"]))


def _interval(row: dict[str, float]) -> str:
    return f"[{_rounded(row, 'q2.5')}, {_rounded(row, 'q97.5')}]"
