import json
import os
import resource
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import asdict, replace

import arviz_stats
import numpy as np
import pytest
import xarray

from prefreg.atomic import atomic_path, write_text
from prefreg.errors import InputError
from prefreg.reporting.store import load_posterior, save_fit


@contextmanager
def disk_with_room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_a_fit_comes_back_as_it_was_saved(tmp_path, make_posterior, hostile):
    posterior = make_posterior(hostile)
    save_fit(tmp_path, posterior)
    loaded = load_posterior(tmp_path, likelihood=True)
    np.testing.assert_equal(asdict(loaded), asdict(replace(posterior, people=None)))
    assert list(loaded.draws) == list(posterior.draws)
    assert loaded.sample_stats["diverging"].dtype == bool


def test_fit_json_has_the_diagnostics_at_its_top_level(tmp_path, make_posterior):
    save_fit(tmp_path, make_posterior(max_rhat=np.inf), "abc", {"data.csv": "12"})
    fit = json.loads((tmp_path / "fit.json").read_text(), parse_constant=pytest.fail)
    expected = {"n": 40, "cpu_s": 1.5, "min_ess_bulk": 2000, "seed": 77, "format_version": 2}
    assert (expected | {"fingerprint": "abc", "inputs": {"data.csv": "12"}}).items() <= fit.items()
    assert fit["versions"]["numpy"] == np.__version__


def test_arviz_takes_the_file(tmp_path, make_posterior, hostile):
    save_fit(tmp_path, make_posterior(hostile))
    tree = xarray.load_datatree(tmp_path / "posterior.nc")
    assert arviz_stats.loo(tree).p == pytest.approx(1, abs=0.5)  # one parameter fits the outcome
    prior = arviz_stats.psense(tree, group="prior", var_names="coefficient")["coefficient"]
    assert prior.sel(coefficient_term=hostile) > 0.05 > prior.sel(coefficient_term="Intercept")
    thinned = tree.sel(draw=tree.log_likelihood.draw)
    data = arviz_stats.psense(thinned, group="likelihood", var_names="coefficient")["coefficient"]
    assert data.sel(coefficient_term="Intercept") > 0.05 > data.sel(coefficient_term=hostile)


def test_a_failed_fit_keeps_no_estimates(tmp_path, make_posterior):
    save_fit(tmp_path, make_posterior(failure="too many divergences"))
    assert list(xarray.load_datatree(tmp_path / "posterior.nc").children) == ["sample_stats"]
    assert "participant" not in (tmp_path / "people.csv").read_text()
    loaded = load_posterior(tmp_path)
    assert (loaded.draws, loaded.diagnostics.failure) == ({}, "too many divergences")


def test_another_format_is_refused(tmp_path):
    (tmp_path / "fit.json").write_text('{"format_version": 99}')
    with pytest.raises(InputError, match="format 99"):
        load_posterior(tmp_path)


def test_a_full_disk_leaves_nothing_that_passes_for_a_fit(tmp_path, make_posterior):
    save_fit(tmp_path, make_posterior())
    with pytest.raises(OSError, match="too large"), disk_with_room_for(20_000):
        save_fit(tmp_path, make_posterior("another"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["people.csv", "posterior.nc"]


def test_an_interrupted_write_leaves_the_old_file(tmp_path):
    path = tmp_path / "new folder" / "table.csv"
    write_text(path, "whole")
    with pytest.raises(KeyboardInterrupt), atomic_path(path) as partial:
        partial.write_text("ha")
        raise KeyboardInterrupt
    assert [file.read_text() for file in path.parent.iterdir()] == ["whole"]


def test_a_report_needs_no_slow_import(tmp_path, write_fit):
    script = (
        "import sys, pathlib; from prefreg.reporting.report.page import write_report;"
        "fit = pathlib.Path(sys.argv[1]); write_report(fit / 'report.html', [fit]);"
        "print({'arviz_stats', 'scipy.special', 'matplotlib', 'docx'} & set(sys.modules))"
    )
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    command = [sys.executable, "-c", script, write_fit(tmp_path)]
    assert subprocess.check_output(command, env=environment, text=True).strip() == "set()"
