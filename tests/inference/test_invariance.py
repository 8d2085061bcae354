"""Changes to a study that must change no estimate beyond Monte Carlo error."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import prefreg

PEOPLE, ROUNDS = 30, 3


def estimates(data, payoff_scale=1):
    task = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
    task["safe"] = [2 * payoff_scale, 1.6 * payoff_scale]
    task["risky"] = [3.85 * payoff_scale, 0.1 * payoff_scale]
    study = {"formula": "y ~ r + x", "family": "linear", "id": "id", "preferences": {"r": task}}
    result = prefreg.fit(study | {"sampling": {"ess": 300}}, data=data)
    return result.summary.set_index("term"), result.people.set_index("id")


@pytest.fixture(scope="module")
def original():
    rng = np.random.default_rng(0)
    safe = rng.integers(2, 10, PEOPLE).repeat(ROUNDS)
    data = pd.DataFrame({"id": np.arange(PEOPLE).repeat(ROUNDS).astype(str), "safe": safe})
    data["x"] = rng.normal(size=len(data))
    data["y"] = rng.normal(0.3 * safe + data["x"] + rng.normal(size=PEOPLE).repeat(ROUNDS))
    return data, *estimates(data)


@settings(max_examples=3)
@given(st.integers(0, 2**32 - 1), st.floats(0.01, 1e4))
def test_reordering_relabelling_and_rescaling_change_nothing(original, seed, payoff_scale):
    data, summary, people = original
    rng = np.random.default_rng(seed)
    labels = {str(old): f"p{new}" for old, new in enumerate(rng.permutation(PEOPLE))}
    changed = data.sample(frac=1, random_state=rng).replace({"id": labels})
    new_summary, new_people = estimates(changed, payoff_scale)
    error = np.hypot(summary["se_mean"], new_summary["se_mean"])
    assert ((summary["mean"] - new_summary["mean"]).abs() < 4.5 * error).all()
    # A person's mean averages at least 100 draws in each fit.
    moved = people["mean"].to_numpy() - new_people.loc[people.index.map(labels), "mean"]
    assert (moved.abs().to_numpy() < 4.5 * np.sqrt(2 / 100) * people["sd"].to_numpy()).all()
