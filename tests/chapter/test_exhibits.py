"""The tables and figures, from fits that are made to match the printed tables."""

import numpy as np
import pandas as pd
import pytest
from scipy.stats import cauchy

from prefreg.chapter.catalogue import EXAMPLES, SENSITIVITY_TABLES
from prefreg.chapter.figures import kernel_density, stake_curve, write_figure
from prefreg.chapter.printed import read_printed
from prefreg.chapter.tables import write_table
from prefreg.errors import FitError


def table(name, results):
    write_table(name, results, results / name)
    return pd.read_csv(results / f"{name}.csv"), (results / f"{name}.md").read_text()


@pytest.mark.parametrize(("name", "example"), EXAMPLES.items())
def test_a_published_table_has_the_printed_layout(tmp_path, save_printed_fit, name, example):
    save_printed_fit(tmp_path, f"{example}-published")
    frame, markdown = table(name, tmp_path)
    printed = read_printed().loc[name].dropna(axis="columns")
    assert list(frame) == ["term", *printed, "quantity", "verdict"]
    assert frame["term"].tolist() == printed.index.tolist()
    assert f" {printed['q97.5'].iloc[0]} |" in markdown
    assert f"{name}_corrected" in markdown
    assert "SIMULATED" not in markdown


def test_every_format_says_simulated_and_divergences_are_noted(tmp_path, save_printed_fit):
    for version, divergences in (("published", 0), ("corrected", 3)):
        name = f"trust_scale-{version}"
        save_printed_fit(tmp_path, name, simulated=True, divergences=divergences)
    for name in ("table_9_4_corrected", "table_9_4_side_by_side"):
        frame, markdown = table(name, tmp_path)
        assert set(frame["data"]) == {"SIMULATED DATA"}
        for text in (markdown, (tmp_path / f"{name}.tex").read_text()):
            assert "SIMULATED DATA" in text
            assert "3 of 4,000 draws diverged" in text
    assert frame.loc[frame["corrected_mean"].isna(), "term"].tolist() == ["(constant)"]


def test_a_failed_fit_stops_only_its_own_exhibits(tmp_path, save_printed_fit):
    save_printed_fit(tmp_path, "cooperation-published")
    save_printed_fit(tmp_path, "cooperation-corrected", failure="too few draws")
    frame, _ = table("probability_positive", tmp_path)
    assert frame["term"].tolist() == ["δ", "r"]
    assert frame["p_positive"][1] == pytest.approx(0.865, abs=0.01)
    write_figure("figure_9_1", tmp_path, tmp_path / "figure")
    assert (tmp_path / "figure.pdf").read_bytes().startswith(b"%PDF")
    for write, name in [
        (write_table, "table_9_2_corrected"),
        (write_figure, "figure_9_1_corrected"),
    ]:
        with pytest.raises(FitError, match="too few draws"):
            write(name, tmp_path, tmp_path / "failed")
    assert not list(tmp_path.glob("failed*"))


def test_sensitivity_is_measured_from_each_variants_own_version(tmp_path, save_printed_fit):
    special = {
        "trust_binary-corrected": {"shift": {"mfx:r": 1}},
        "trust_binary-corrected-cap_50": {"shift": {"mfx:r": 1 + 2 * 0.0091}},
        "trust_binary-corrected-with_degrees": {"shift": {"mfx:C(degree)[T.3]": 0.2}},
        "trust_scale-corrected-with_degrees": {"failure": "divergences"},
        "competition-corrected-switch_row": {"people": 78},
    }
    for name in SENSITIVITY_TABLES["sensitivity"]:
        save_printed_fit(tmp_path, name, **special.get(name, {}), summary=False)
    frame, markdown = table("sensitivity", tmp_path)
    shift = frame[frame["term"] == "r"].set_index("study")["shift"]
    assert shift["trust_binary-corrected-cap_50"] == pytest.approx(2, abs=0.02)
    assert shift["trust_binary-published-undo_5"] == 0
    assert "trust_scale-corrected-with_degrees failed" in markdown
    assert "Task H is 0 for 2 of the people" in markdown
    assert table("trust_by_degree", tmp_path)[0]["term"].tolist() == ["Degree 3"]


def test_the_density_keeps_a_narrow_peak_between_long_tails():
    x, height = kernel_density(cauchy.ppf(np.arange(0.5, 20_000) / 20_000))
    np.testing.assert_allclose(height, cauchy.pdf(x), atol=0.01)
    assert height.max() == pytest.approx(1 / np.pi, rel=0.04)


def test_figure_9_2_shows_where_marginal_utility_is_zero():
    x, r = stake_curve().axes[0].lines[0].get_data()
    np.testing.assert_allclose(((100 - x) / (100 + 2 * x)) ** r, 0.5)
