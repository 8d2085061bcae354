"""One study's tables of estimates."""

import pandas as pd

from prefreg.model.posterior import Diagnostics, Posterior
from prefreg.results.estimate import effect_label
from prefreg.results.fitted import Fit
from prefreg.results.summary import describe
from prefreg.results.table import Table

_COLUMNS = {"mean": "Mean", "sd": "SD", "q2.5": "2.5%", "q97.5": "97.5%", "p_positive": "P(> 0)"}
MFX_NOTE = "Rows marked mfx: are average marginal effects on the expected outcome."


def divergence_note(diagnostics: Diagnostics) -> list[str]:
    """What every table of a fit that passed with a few divergences must say."""
    if not diagnostics.divergences:
        return []
    return [f"{diagnostics.divergences:,} of {diagnostics.draws:,} draws diverged."]


def fit_notes(diagnostics: Diagnostics) -> list[str]:
    rows, people = diagnostics.n, diagnostics.people
    size = f"{people:,} people" + (f", {rows:,} observations." if rows != people else ".")
    return [size, *divergence_note(diagnostics)]


def on_category(estimates: pd.DataFrame, outcome: str) -> pd.Series:
    """Which rows are effects on the probability of one category of an ordered outcome."""
    return estimates["kind"].eq("effect") & estimates["term"].str.contains(
        f"|{outcome}=", regex=False
    )


def posterior_table(
    estimates: pd.DataFrame, heading: str, caption: str, notes: list[str], simulated: bool
) -> Table:
    """Rows of `summary.describe` as a table."""
    columns = {"term": heading} | _COLUMNS
    return Table(estimates, caption, notes, simulated, columns, digits={"p_positive": 3})


def estimates_table(fit: Fit) -> Table:
    """Coefficients, the other parameters, and effects."""
    notes = [f"{fit.study.formula} ({fit.study.family}).", *fit_notes(fit.record), MFX_NOTE]
    caption = fit.study.title or fit.study.name
    return posterior_table(fit.estimates, "Term", caption, notes, fit.study.simulated)


def effects_table(
    posterior: Posterior,
    caption: str = "Average marginal effects",
    simulated: bool = False,
    outcome: str = "",
) -> Table:
    """The effects. Given the outcome's name, it leaves out those on single categories."""
    estimates = describe(posterior)
    effects = estimates[estimates["kind"].eq("effect") & ~on_category(estimates, outcome)]
    effects = effects.assign(term=effects["term"].map(effect_label))
    return posterior_table(effects, "Effect", caption, fit_notes(posterior.diagnostics), simulated)
