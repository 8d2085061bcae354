"""Simulation-based calibration: parameters from the priors, data from those, and a fit."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import expit

from prefreg.errors import InputError
from prefreg.simulation.experiment import Experiment, simulate
from prefreg.simulation.prior_draws import draw_truth
from prefreg.simulation.recovery import joint_model, midpoint_coding, recover
from prefreg.simulation.respondents import true_reliabilities
from prefreg.simulation.true_effects import true_effects
from prefreg.study.schema import Study

PEOPLE = 50
ROUNDS = 3  # in a study with `random_effect: true`


def calibrate(study: Study, replications: Iterable[int]) -> pd.DataFrame:
    """`recover`'s rows for each replication and analysis.

    A replication's numbers depend only on the study, its seed and the replication's number.
    """
    return pd.concat([_replicate(study, number) for number in replications], ignore_index=True)


def _replicate(study: Study, number: int) -> pd.DataFrame:
    rng = np.random.default_rng([study.sampling.seed, number])
    truth = draw_truth(study, rng)
    try:
        experiment = simulate(study, truth, PEOPLE, rng, ROUNDS if study.random_effect else 1)
    except KeyError as error:
        raise _no_prior(study, error.args[0]) from None
    truth |= true_effects(study, truth, experiment) | true_reliabilities(study, truth)
    data, seed = _with_attrition(study, experiment, rng), int(rng.integers(2**31))
    # A control is wrong on purpose, to show that calibration notices.
    control = not all(task.population.jacobian for task in study.preferences.values())
    analyses = {"joint": joint_model} | ({} if control else {"midpoint": midpoint_coding})
    rows = pd.concat(
        recover(study, data, truth, seed, analysis).assign(analysis=name, replication=number)
        for name, analysis in analyses.items()
    )
    unknown = rows["term"].notna() & rows["truth"].isna()
    for term in rows.loc[unknown & (rows["analysis"] == "joint"), "term"]:
        if not term.startswith(("mfx:", "gap:")):
            raise _no_prior(study, term)
    return rows[~unknown].assign(control=control)


def _no_prior(study: Study, name: str) -> InputError:
    # The default priors depend on the data, so no truth can be drawn from them.
    return InputError(f"{study.name}: calibration needs a stated prior for {name}.")


def _with_attrition(study: Study, experiment: Experiment, rng: np.random.Generator) -> pd.DataFrame:
    """Under `missing: keep` about a third skip each task, mostly those with high outcomes."""
    data = experiment.data.copy()
    for preference in study.preferences.values():
        for task in preference.measures.values() if preference.missing == "keep" else ():
            outcome = data.iloc[:, 1].groupby(data["id"]).mean()
            leaves = rng.random(len(outcome)) < expit(outcome - outcome.mean() - 0.8)
            data.loc[data["id"].map(leaves), task.answer_columns] = np.nan
    return data
