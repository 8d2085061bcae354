"""One study's tables of estimates."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.summary import describe
from prefreg.reporting.fitted import Fit
from prefreg.reporting.table import Table

_COLUMNS = {"mean": "Mean", "sd": "SD", "q2.5": "2.5%", "q97.5": "97.5%", "p_positive": "P(>0)"}
MFX_NOTE = "Rows marked mfx: are average marginal effects on the expected outcome."
_SCALE_NOTE = "A preference's mean and sd are on its population's scale, which may be a log."
_STUDENT_NOTE = "Under a Student-t population, sd is the scale and df the degrees of freedom."
_GAP_NOTE = (
    "A gap is the whole difference between two groups, and explained is the part that their"
    " preferences account for. The share is a ratio, so its median stands in for its mean."
)


def divergence_note(diagnostics: Diagnostics) -> list[str]:
    """What every table of a fit that passed with a few divergences must say."""
    if not diagnostics.divergences:
        return []
    return [f"{diagnostics.divergences:,} of {diagnostics.draws:,} draws diverged."]


def fit_notes(diagnostics: Diagnostics) -> list[str]:
    rows, people = diagnostics.n, diagnostics.people
    size = f"{people:,} people" + (f", {rows:,} observations." if rows != people else ".")
    return [size, *diagnostics.outcome_notes, *divergence_note(diagnostics)]


def population_notes(terms: Collection[str]) -> list[str]:
    """How to read a population's parameters, for a table that has some."""
    has_means = any(term.startswith("mean(") for term in terms)
    return [_SCALE_NOTE] * has_means + [_STUDENT_NOTE] * (has_means and "df" in terms)


def posterior_table(
    estimates: pd.DataFrame, heading: str, caption: str, notes: list[str], simulated: bool
) -> Table:
    """Rows of `summary.describe` as a table."""
    columns = {"term": heading} | _COLUMNS
    shown, ratio = estimates.copy(), estimates["gap"].eq("share")  # a ratio has no stable mean
    shown.loc[ratio, "mean"], shown.loc[ratio, "sd"] = estimates.loc[ratio, "q50"], np.nan
    notes = [*notes, *[_GAP_NOTE] * bool(ratio.any()), *population_notes(list(estimates["term"]))]
    return Table(shown, caption, notes, simulated, columns, {"p_positive": 3}, tidy=estimates)


def estimates_table(fit: Fit) -> Table:
    """Coefficients, the other parameters, and effects."""
    notes = [f"{fit.study.formula} ({fit.study.family}).", *fit_notes(fit.record), MFX_NOTE]
    caption = fit.study.title or fit.study.name
    estimates = fit.estimates
    if said := fit.record.outcome_notes:  # a CSV file has no place for notes but a column
        estimates = estimates.assign(note=" ".join(said))
    return posterior_table(estimates, "Term", caption, notes, fit.study.simulated)


def effects_table(
    posterior: Posterior,
    caption: str = "Average marginal effects",
    simulated: bool = False,
    label: Callable[[str], str] | None = None,
) -> Table:
    """The effects, without those on an ordered outcome's single categories."""
    estimates = describe(posterior)
    effects = estimates[estimates["kind"].eq("effect") & estimates["category"].isna()]
    effects = effects.assign(
        term=effects["term"].map(label or (lambda name: posterior.estimands[name].label))
    )
    return posterior_table(effects, "Effect", caption, fit_notes(posterior.diagnostics), simulated)
