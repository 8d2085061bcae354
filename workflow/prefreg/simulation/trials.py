"""The simulated experiments behind a plan."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefreg.simulation.experiment import simulate
from prefreg.simulation.outcomes import Truth
from prefreg.simulation.recovery import recover
from prefreg.simulation.true_effects import true_effects
from prefreg.study.schema import Study


def run_trials(
    study: Study, truth: Truth, term: str, people: int, replications: Iterable[int]
) -> pd.DataFrame:
    """`recover`'s rows for the term's coefficient and its marginal effect.

    Every task meets the same people, with the same outcomes, which sharpens their comparison.
    """
    trials = []
    for number in replications:
        rng = np.random.default_rng([study.sampling.seed, people, number])
        seed = int(rng.integers(2**31))
        experiment = simulate(study, truth, people, rng)
        known = {**truth, **true_effects(study, truth, experiment)}
        rows = recover(study, experiment.data, known, seed)
        wanted = rows["term"].isna() | rows["term"].isin([term, f"mfx:{term}"])
        trials.append(rows[wanted].assign(people=people, replication=number))
    return pd.concat(trials, ignore_index=True)
