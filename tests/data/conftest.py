import numpy as np
import pandas as pd
import pytest

from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.study.load import study_from


@pytest.fixture
def people():
    """y = 0.3 age - 0.003 age^2 + 0.5 female + 0.02 female age + 2 (arm is high), with no noise."""
    rng = np.random.default_rng(12)
    data = pd.DataFrame(
        {
            "age": rng.integers(18, 70, 90).astype(float),
            "female": rng.integers(0, 2, 90),
            "arm": rng.choice(["base", "high", "low"], 90),
            "wave": rng.integers(1, 4, 90),
            "safe": rng.integers(2, 9, 90),
        }
    )
    curve = 0.3 * data.age - 0.003 * data.age**2
    return data.assign(y=curve + (0.5 + 0.02 * data.age) * data.female + 2 * (data.arm == "high"))


@pytest.fixture(scope="session")
def problem_of():
    """From a DataFrame, or from what `data` takes in a study file."""

    def problem_of(data, formula, **keys):
        frame = data if isinstance(data, pd.DataFrame) else None
        source = {"data": data} if frame is None else {}
        study = study_from({"formula": formula, "family": "linear", **source, **keys})
        return build_problem(study, build_sample(study, frame))

    return problem_of


@pytest.fixture(scope="session")
def estimates(problem_of):
    """The effects, by name, at the least-squares coefficients of a study with no preference."""

    def estimates(data, formula, **keys):
        problem = problem_of(data, formula, **keys)
        x = problem.regression.x
        beta = np.linalg.lstsq(x, problem.outcome.lower)[0]

        def mean_at(setting):
            changed = x.copy()
            changed[:, setting.columns] = setting.x if setting.columns else 0
            return (changed @ beta).mean()

        return {
            effect.estimand.name: mean_at(effect.after) - mean_at(effect.before)
            if effect.kind == "contrast"
            else (effect.after.x @ beta[effect.after.columns]).mean()
            for effect in problem.effects
        }

    return estimates
