import io
import shutil
import subprocess

import matplotlib
import matplotlib.image
import numpy as np
import pytest

from prefreg.errors import FitError
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.forest_figure import shortcuts_chart
from prefreg.reporting.style import png_bytes, save_figure


@pytest.fixture(scope="module")
def fit(tmp_path_factory, write_fit, hostile):
    return load_fit(write_fit(tmp_path_factory.mktemp("fit"), term=r"$\bad{$ é"))


def test_the_forest_draws_each_methods_interval(fit):
    panel = shortcuts_chart(fit).figure.axes[0]
    drawn = {line.get_ydata()[0]: list(line.get_xdata()) for line in panel.lines[1::2]}
    assert [label.get_text() for label in panel.get_yticklabels()] == ["joint", "midpoint"]
    assert drawn == {0: pytest.approx([-0.175, -0.075]), 1: pytest.approx([-0.09, 0.01])}


def test_bytes_depend_on_neither_the_date_nor_the_users_settings(fit, tmp_path, monkeypatch):
    save_figure(shortcuts_chart(fit).figure, tmp_path / "first")
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    with matplotlib.rc_context({"text.usetex": True, "axes.facecolor": "red"}):
        save_figure(shortcuts_chart(fit).figure, tmp_path / "second")
    for suffix in ("png", "pdf"):
        assert len({path.read_bytes() for path in tmp_path.glob(f"*.{suffix}")}) == 1


@pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")
@pytest.mark.parametrize("simulated", [True, False])
def test_a_pdf_has_its_labels_as_typed_and_the_stamp(fit, tmp_path, simulated):
    save_figure(shortcuts_chart(fit).figure, tmp_path / "forest", simulated)
    text = subprocess.check_output(["pdftotext", tmp_path / "forest.pdf", "-"], text=True)
    assert r"$\bad{$ é" in text
    assert ("SIMULATED DATA" in text) == simulated


def test_a_png_has_the_stamp(fit):
    def has_vermilion(simulated):
        png = png_bytes(shortcuts_chart(fit).figure, simulated)
        pixels = np.round(255 * matplotlib.image.imread(io.BytesIO(png)))
        return (pixels == [0xD5, 0x5E, 0, 255]).all(axis=-1).any()

    assert has_vermilion(True) and not has_vermilion(False)


def test_a_failed_fit_has_no_figure_of_estimates(tmp_path, write_fit):
    with pytest.raises(FitError):
        shortcuts_chart(load_fit(write_fit(tmp_path, failure="no")))
