"""Respelling, relabelling, recoding in another order and saving again change no estimate."""

import numpy as np
import pandas as pd
import pyreadstat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

seeded = settings(derandomize=True, max_examples=15, deadline=None, database=None)
FORMULA = "y ~ {} + I({}^2) + C({})*{} + {}:{}"
NAMES = ["age", "age", "arm", "female", "female", "age"]
SAVE = {
    "d.csv": lambda data, path: data.to_csv(path, index=False),
    "d.txt": lambda data, path: data.to_csv(path, sep=";", decimal=",", encoding="cp1252"),
    "d.tsv": lambda data, path: data.to_csv(path, sep="\t", encoding="utf-16", quoting=1),
    "d.xlsx": lambda data, path: data.to_excel(path, index=False),
    "d.dta": lambda data, path: data.to_stata(path, version=118),
    "d.sav": pyreadstat.write_sav,
    "d.parquet": lambda data, path: data.astype({"arm": "category"}).to_parquet(path),
}


def simulated(seed, arms=(1, 2, 3)):
    rng = np.random.default_rng(seed)
    return pd.DataFrame(
        {
            "y": rng.normal(size=60),
            "age": rng.uniform(18, 70, 60).round(1),
            "arm": np.repeat(arms, 20),
            "female": np.resize([0, 1], 60),
        }
    )


@seeded
@given(
    st.lists(st.sampled_from([str, str.upper, str.title, "`{}`".format]), min_size=6, max_size=6)
)
def test_respelling(estimates, ways):
    spelt = FORMULA.format(*(way(name) for way, name in zip(ways, NAMES, strict=True)))
    usual = estimates(simulated(1), FORMULA.format(*NAMES))
    found = {name.lower(): value for name, value in estimates(simulated(1), spelt).items()}
    assert found == approx({name.lower(): value for name, value in usual.items()})


@seeded
@given(st.lists(st.sampled_from(["Bonus", "bonus", "2", "1", "NA", "é"]), min_size=3, max_size=3))
def test_relabelling(estimates, tmp_path_factory, labels):
    path, data = tmp_path_factory.mktemp("labels") / "d.sav", simulated(2)
    pyreadstat.write_sav(data, path, variable_value_labels={"arm": dict(enumerate(labels, 1))})
    usual, found = (estimates(each, FORMULA.format(*NAMES)) for each in (data, path))
    assert list(found.values()) == approx(list(usual.values()))


@seeded
@given(st.permutations([(1, "control"), (2, "bonus"), (3, "fine")]))
def test_recoding_in_another_order(estimates, pairs):
    found = estimates(simulated(3), FORMULA.format(*NAMES), recode={"arm": dict(pairs)})
    in_words = simulated(3, ["control", "bonus", "fine"])
    assert found == approx(estimates(in_words, FORMULA.format(*NAMES)))


@pytest.mark.parametrize("name", SAVE)
@settings(seeded, max_examples=5)
@given(
    seed=st.integers(0, 1000),
    arms=st.sampled_from([(1, 2, 10), (0.5, 0.25, 1), ("b", "é", "a"), ("007", "7", "2+")]),
)
def test_saving_in_another_format(estimates, tmp_path_factory, name, seed, arms):
    path, data = tmp_path_factory.mktemp("saved") / name, simulated(seed, arms)
    SAVE[name](data, path)
    usual = estimates(data, FORMULA.format(*NAMES))
    assert estimates(path, FORMULA.format(*NAMES)) == approx(usual, abs=1e-7)
