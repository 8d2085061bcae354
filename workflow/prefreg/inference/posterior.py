"""What a fit gives back."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pydantic import BaseModel

from prefreg.model.estimand import Estimand

Array = NDArray[np.float64]


class Diagnostics(BaseModel):
    """How a fit went. The fields after `failure` are empty if it kept no draws."""

    n: int  # outcome rows
    people: int
    seed: int
    cpu_s: float  # mode finding, warm-up, sampling and marginal effects, over all attempts
    attempts: int
    outcome_notes: list[str] = []  # the modelled level and any separation, for every table
    failure: str | None = None  # what went wrong and what to try; None if the fit passed
    method: str | None = None  # "integrated" or "sampled"
    chains: int | None = None
    draws: int | None = None  # over all chains
    min_ess_bulk: float | None = None  # over coefficients and marginal effects
    max_rhat: float | None = None
    divergences: int | None = None
    leapfrogs_per_draw: float | None = None
    quadrature_error: float | None = None  # sd, over draws, of the log density's error


@dataclass(frozen=True)
class PredictiveCheck:
    """The share of rows in each category or bin, as observed and as the model replicates it."""

    labels: list[str]
    observed: Array  # (bins,)
    replicated: Array  # (replications, bins)


@dataclass(frozen=True)
class Posterior:
    """Draws, each of shape (chain, draw), and what is summarised by person.

    `parameters` are named mean(r), mean(r):female, sd(r), df, cor(r,log(delta)),
    careless(r):random, sd(person), sigma and cut[1].
    """

    diagnostics: Diagnostics
    coefficients: dict[str, Array] = field(default_factory=dict)  # by formula term
    parameters: dict[str, Array] = field(default_factory=dict)
    effects: dict[str, Array] = field(default_factory=dict)
    sample_stats: dict[str, Array] = field(default_factory=dict)  # ArviZ's names: lp, diverging
    log_prior: Array | None = None
    # log p(outcome | choice), (chain, draw, person), at the draws numbered in `likelihood_draws`
    log_likelihood: NDArray[np.float32] | None = None
    likelihood_draws: NDArray[np.int64] | None = None
    # A row for each person and preference: id, preference, mean, sd, q2.5, q50, q97.5 of the
    # natural value, and regressor_mean, regressor_sd, regressor_q50.
    people: pd.DataFrame | None = None
    predictive: PredictiveCheck | None = None
    estimands: dict[str, Estimand] = field(default_factory=dict)  # what each of `effects` is
    # The lines and bars of figures: see predictions.py and distributions.py.
    curves: pd.DataFrame | None = None
    # Functions of the draws that the study states. They are never stored.
    contrasts: dict[str, Array] = field(default_factory=dict)
    ratios: dict[str, Array] = field(default_factory=dict)  # those that divide by a quantity

    @property
    def draws(self) -> dict[str, Array]:
        """Every reported quantity by name."""
        return self.coefficients | self.parameters | self.effects
