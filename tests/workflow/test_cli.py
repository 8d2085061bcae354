import json
import re

import pandas as pd
import pytest

import prefreg

# NumPy and pandas are not among them, since Snakemake and its SLURM plugin import them.
HEAVY = {"scipy.special", "matplotlib", "arviz", "xarray", "cmdstanpy", "formulaic"}


def test_run_ends_with_the_effects_and_the_report(fitted):
    lab, run = fitted
    summary = pd.read_csv(lab.out / "fits/entry/summary.csv", index_col="term")
    shown = float(re.search(r"^r +(\S+)", run.stdout, re.MULTILINE)[1])
    assert shown == pytest.approx(summary.loc["mfx:r", "mean"], abs=0.001)
    assert shown < 0
    assert re.search(r"Rows dropped: 3 .*female", run.stdout)
    assert run.stdout.rstrip().endswith(str(lab.out / "report.html"))
    assert "fitting entry" in run.stderr
    assert not re.search("snakemake|rule|SIMULATED", run.stdout + run.stderr, re.IGNORECASE)
    outside = {path.name for path in lab.path.iterdir()} - {"out"}
    assert outside == {"people.csv", "base.yaml", "entry.yaml"}


@pytest.mark.parametrize("arguments", [["--help"], ["run", "entry.yaml", "--out", "out"]])
def test_nothing_heavy_is_imported_when_there_is_nothing_to_do(lab, arguments):
    run = lab.prefreg(*arguments, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +([\w.]+)$", run.stderr, re.MULTILINE))
    assert run.returncode == 0
    assert "prefreg" in imported
    assert not imported & HEAVY


def test_a_run_with_nothing_to_do_shows_the_results_again(fitted, lab):
    run = lab.run("entry.yaml")
    assert run.stdout.replace(str(lab.out), "") == fitted[1].stdout.replace(str(fitted[0].out), "")
    assert not run.stderr


def test_version(lab):
    assert lab.prefreg("--version").stdout.split() == ["prefreg", prefreg.__version__]


def test_check_shows_the_sample_intervals_and_priors_and_writes_nothing(lab):
    before = set(lab.path.rglob("*"))
    run = lab.prefreg("check", "entry.yaml", env={"PREFREG_CACHE": str(lab.path / "cache")})
    assert run.returncode == 0
    assert all(text in run.stdout for text in ("147 people", "0.146", "sd(r)"))
    assert set(lab.path.rglob("*")) == before


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ("famliy: probit", "Did you mean 'family'?"),
        ("data: absent.csv", "absent.csv"),
        ("formula: entered ~ r + femle", "Did you mean 'female'?"),
    ],
)
def test_bad_input_is_refused_before_compiling(lab, keys, message):
    cache = lab.path.parent / "cache"
    studies = ["entry.yaml", lab.study("wrong", keys)]
    run = lab.prefreg("run", *studies, "--out", "new", env={"PREFREG_CACHE": str(cache)})
    assert run.returncode == 1
    assert run.stderr.count(message) == run.stderr.count("Error") == 1
    assert not list(cache.rglob("*"))


def test_a_wrong_study_leaves_its_earlier_results_untouched(lab):
    def results():
        files = (path for path in lab.out.rglob("*.*") if ".snakemake" not in path.parts)
        return {path: path.read_bytes() for path in files if path.is_file()}

    before = results()
    assert lab.run(lab.study("entry", "formula: entered ~ r + femle")).returncode == 1
    assert results() == before


def test_a_run_says_what_it_replaces_and_what_it_leaves_out_of_date(lab):
    other = lab.study("other", "formula: entered ~ r")
    assert "Out of date" not in lab.run(other).stdout
    with (lab.path / "people.csv").open("a") as data:
        data.write("1,3,0\n")
    (lab.path / "elsewhere").mkdir()
    (lab.path / "elsewhere/other.yaml").write_text("based_on: ../base.yaml")
    said = lab.run("elsewhere/other.yaml").stdout
    assert re.search(r"Out of date.*: fits/entry\.$", said, re.MULTILINE)
    assert f"another study named other, which came from {lab.path / other}." in said


def test_two_studies_with_one_name_are_refused(lab):
    (lab.path / "other").mkdir()
    (lab.path / "other/entry.yaml").write_text("based_on: ../base.yaml")
    run = lab.run("entry.yaml", "other/entry.yaml")
    assert run.returncode == 1
    assert "Rename one" in run.stderr


def test_a_failed_fit_leaves_the_others_finished_and_a_report(lab):
    short = lab.study("short", "sampling: {ess: 2000, max_draws: 100}")
    odd = lab.study("it's $(odd) é", "family: probit")
    run = lab.run("entry.yaml", short, odd)
    failure = json.loads((lab.out / "fits/short/fit.json").read_text())["failure"]
    assert run.returncode == 1
    assert run.stderr.count(failure) == 1
    assert "fitting entry" not in run.stderr
    tables = {path.stem for path in lab.out.glob("tables/*.csv")}
    assert tables == {
        "estimates_entry",
        "estimates_it's $(odd) é",
        "side_by_side",
        "population",
        "loo",
    }
    assert "short" in (lab.out / "report.html").read_text()

    again = lab.run("entry.yaml", short, odd)
    assert again.returncode == 1
    assert failure in again.stderr
    assert "fitting" not in again.stderr


def test_a_fit_that_fails_takes_its_old_table_with_it(lab):
    assert lab.run("entry.yaml", "--ess", "2000", "--max-draws", "100").returncode == 1
    assert not [*lab.out.glob("tables/[!.]*"), *lab.out.glob("fits/entry/summary.csv")]


def test_numbers_do_not_depend_on_cores(lab):
    assert lab.prefreg("run", "entry.yaml", "--out", "one", "--cores", "1").returncode == 0
    for name in ("summary.csv", "people.csv", "measurement.json"):
        file = f"fits/entry/{name}"
        assert (lab.path / "one" / file).read_bytes() == (lab.out / file).read_bytes()
