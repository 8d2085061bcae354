"""The simulated experiments behind a plan."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.model.problem import Problem
from prefreg.simulation.experiment import simulate
from prefreg.simulation.outcomes import Truth
from prefreg.simulation.recovery import joint_model, recover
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
        rows = recover(study, experiment.data, known, seed, _if_choices_vary)
        wanted = rows["term"].isna() | rows["term"].isin([term, f"mfx:{term}"])
        trials.append(rows[wanted].assign(people=people, replication=number))
    return pd.concat(trials, ignore_index=True)


def _if_choices_vary(study: Study, data: pd.DataFrame) -> Problem:
    # Otherwise the prior's sd would pass for the task's precision.
    if data["choice"].nunique() == 1:
        raise InputError("Everyone made the same choice: the task does not suit this population.")
    return joint_model(study, data)
