"""One study's tables of estimates."""

from collections.abc import Callable, Collection

import numpy as np
import pandas as pd

from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.summary import describe
from prefreg.reporting.table import Table

_COLUMNS = {"mean": "Mean", "sd": "SD", "q2.5": "2.5%", "q97.5": "97.5%", "p_positive": "P(>0)"}
_MEDIAN_NOTE = "A median's rows are marginal effects on the preference in its own units."
_STUDENT_NOTE = "Under a Student-t population, sd is the scale and df the degrees of freedom."
_GAP_NOTE = (
    "A gap is the whole difference between two groups, and explained is the part that their"
    " preferences account for."
)
_RATIO_NOTE = "A share or ratio has no stable mean, so it has its median and 95% interval."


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
    has_medians = any(term.startswith("median(") for term in terms)
    return [_MEDIAN_NOTE] * has_medians + [_STUDENT_NOTE] * ("df" in terms)


def is_ratio(estimates: pd.DataFrame) -> pd.Series:
    return estimates["gap"].eq("share") | estimates["kind"].eq("ratio")


def ratio_notes(estimates: pd.DataFrame) -> list[str]:
    has_gap, has_ratio = estimates["gap"].notna().any(), is_ratio(estimates).any()
    return [_GAP_NOTE] * bool(has_gap) + [_RATIO_NOTE] * bool(has_ratio)


def posterior_table(
    estimates: pd.DataFrame, heading: str, caption: str, notes: list[str], simulated: bool
) -> Table:
    """Rows of `summary.describe` as a table."""
    columns = {"term": heading} | _COLUMNS
    shown, ratio = estimates.copy(), is_ratio(estimates)
    shown.loc[ratio, "mean"], shown.loc[ratio, "sd"] = estimates.loc[ratio, "q50"], np.nan
    notes = [*notes, *ratio_notes(estimates), *population_notes(list(estimates["term"]))]
    return Table(shown, caption, notes, simulated, columns, {"p_positive": 3}, tidy=estimates)


def effects_table(
    posterior: Posterior,
    caption: str = "Average marginal effects",
    simulated: bool = False,
    label: Callable[[str], str] | None = None,
) -> Table:
    """The effects and contrasts, without effects on an ordered outcome's single categories."""
    estimates = describe(posterior)
    effects = estimates[estimates["kind"].eq("effect") & estimates["category"].isna()]
    effects = effects[effects["versus"].isna() | effects["sd"].gt(0)]  # some cannot differ
    effects = effects.assign(
        name=effects["term"],
        term=effects["term"].map(label or (lambda name: posterior.estimands[name].label)),
    )
    effects = pd.concat([effects, estimates[estimates["kind"].isin(["contrast", "ratio"])]])
    return posterior_table(effects, "Effect", caption, fit_notes(posterior.diagnostics), simulated)
