import numpy as np
import pandas as pd
from scipy.special import expit

from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.study.load import study_from

SHIFT = 0.4  # women's mean r less men's


def chance(r, female):
    return expit(0.6 - 0.5 * r - 0.4 * female - 1.0 * r * female)


def test_effects_by_group_and_the_explained_gap_recover_the_truth(cutoffs):
    rng, people = np.random.default_rng(7), 5000
    female = rng.integers(0, 2, people)
    as_man = rng.normal(0.2, 0.6, people)
    r = as_man + SHIFT * female
    entered = rng.random(people) < chance(r, female)
    data = pd.DataFrame({"entered": entered, "female": female, "safe": np.searchsorted(cutoffs, r)})

    slope = (chance(r + 1e-6, female) - chance(r, female)) / 1e-6
    gap = np.mean(chance(as_man + SHIFT, 1) - chance(as_man, 0))
    explained = np.mean(chance(as_man + SHIFT, female) - chance(as_man, female))
    truth = {
        "mfx:r|female=0": slope[female == 0].mean(),
        "mfx:r|female=1": slope[female == 1].mean(),
        "mfx:female": np.mean(chance(r, 1) - chance(r, 0)),
        "gap:female": gap,
        "gap:female|explained": explained,
        "gap:female|share": explained / gap,
    }

    study = study_from(
        {
            "formula": "entered ~ r*female",
            "family": "logit",
            "preferences": {"r": {"task": "holt_laury", "column": "safe", "coding": "safe_count"}},
            "effects_by": "female",
            "explain_gap": "female",
            "sampling": {"ess": 400},
        }
    )
    problem = build_problem(study, build_sample(study, data))
    effects = fit_problem(problem, study.sampling, by_person=False).effects
    for name, value in truth.items():
        assert abs(effects[name].mean() - value) < 3.5 * effects[name].std(), name
        assert effects[name].std() < 0.2 * abs(value), name
