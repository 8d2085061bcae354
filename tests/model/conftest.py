import numpy as np
import pandas as pd
import pytest

from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.study.load import study_from

PEOPLE = 120
LIST = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}


@pytest.fixture
def cutoffs():
    """Of r in the standard Holt-Laury list."""
    return [
        -1.71282,
        -0.946837,
        -0.486575,
        -0.142632,
        0.146363,
        0.411456,
        0.67618,
        0.970581,
        1.368391,
    ]


@pytest.fixture
def data():
    rng = np.random.default_rng(1)
    return pd.DataFrame(
        {
            "y": rng.integers(0, 2, PEOPLE),
            "score": rng.integers(1, 6, PEOPLE),
            "amount": rng.normal(50, 10, PEOPLE),
            "safe": rng.integers(2, 10, PEOPLE),
            "boxes": rng.integers(10, 90, PEOPLE),
            "female": rng.integers(0, 2, PEOPLE),
            "age": rng.integers(18, 70, PEOPLE),
            "net income": rng.lognormal(10, 1, PEOPLE),
            "degree": rng.choice(["ba", "ma", "phd"], PEOPLE),
            "wave": rng.integers(1, 4, PEOPLE),
        }
    )


@pytest.fixture
def load(data):
    """The study and sample of a formula, by default a logit with a Holt-Laury list."""

    def load(formula, **keys):
        study = study_from(
            {"formula": formula, "family": "logit", "preferences": {"r": LIST}} | keys
        )
        return study, build_sample(study, data)

    return load


@pytest.fixture
def build(load):
    return lambda formula, **keys: build_problem(*load(formula, **keys))
