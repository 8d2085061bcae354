"""What the screen and the tables say about the outcome, and about labels that no font has."""

import warnings
from pathlib import Path

import matplotlib
import numpy as np
import pandas as pd
import pytest
from matplotlib import font_manager

import prefreg
from prefreg.cli.overview import overview
from prefreg.model.separation import separating_terms
from prefreg.reporting import fonts
from prefreg.reporting.style import new_figure, png_bytes
from prefreg.study.load import study_from

RNG = np.random.default_rng(5)
X, RARE = RNG.normal(size=5000), np.arange(5000) % 1000 == 1
NOISY = X + RNG.normal(size=5000)
GRADE = np.digitize(NOISY, [-1, 1])


@pytest.mark.parametrize(
    ("category", "cutpoints", "terms"),
    [
        (NOISY > 0, False, []),
        ((NOISY > 0) | RARE, False, ["rare"]),
        (GRADE, True, []),
        (np.where(RARE, 0, GRADE), True, ["rare"]),
        (np.where(RARE, 1, GRADE), True, []),  # a middle category bounds it from both sides
    ],
)
def test_separation_is_found_where_it_is(category, cutpoints, terms):
    columns = {"x": 1e6 * X, "rare": RARE} | ({} if cutpoints else {"Intercept": np.ones(5000)})
    x = np.column_stack(list(columns.values()))
    found = separating_terms(x, list(columns), category, cutpoints)
    assert found == terms


def test_every_separating_term_is_named():
    other = np.roll(RARE, 1)
    x = np.column_stack([np.ones(5000), X, RARE, other])
    y = ((NOISY > 0) | RARE) & ~other
    assert separating_terms(x, ["Intercept", "x", "a", "b"], y, False) == ["a", "b"]


def test_a_threshold_on_a_number_separates():
    x = np.column_stack([np.ones(5000), X])
    assert separating_terms(x, ["Intercept", "x"], X > 0.3, False) == ["x"]


def test_check_and_the_tables_name_the_level_and_the_separation(tmp_path):
    data = pd.DataFrame({"y": ["in"] * 10 + ["in", "out"] * 15, "low": [1] * 10 + [0] * 30})
    data.to_csv(tmp_path / "d.csv")
    keys = {"data": tmp_path / "d.csv", "formula": "y ~ low", "family": "probit"}
    keys |= {"outcome": {"levels": ["out", "in"]}, "sampling": {"ess": 100}}
    for shown in (overview(study_from(keys)), repr(prefreg.fit(keys))):
        text = " ".join(shown.split())
        assert "the probability that y is in, not out" in text
        assert "predicted perfectly by low." in text


def test_check_lists_labelled_categories_in_order(tmp_path):
    labels = {"y": {1: "high", 2: "low", 3: "medium"}}
    data = pd.DataFrame({"y": [1, 2, 3] * 4, "x": [0, 1] * 6})
    data.to_stata(tmp_path / "d.dta", value_labels=labels)
    study = study_from({"data": tmp_path / "d.dta", "formula": "y ~ x", "family": "ordered_logit"})
    assert "lowest first: high (1), low (2), medium (3)." in overview(study)


def test_a_label_is_drawn_in_an_installed_font_or_the_font_is_named(monkeypatch):
    with_one_kana = Path(matplotlib.get_data_path()) / "fonts/ttf/STIXGeneral.ttf"
    monkeypatch.setattr(font_manager, "findSystemFonts", lambda: [str(with_one_kana)])
    figure = new_figure()
    figure.subplots().set_yticks([0], ["の"])
    with warnings.catch_warnings(action="error"):  # matplotlib warns of a missing glyph
        png_bytes(figure)
    assert fonts.font_notes(["の", "Доход"]) == []
    assert "Noto Sans CJK and Noto Sans Thai" in fonts.font_notes(["性別", "เพศ"])[0]
