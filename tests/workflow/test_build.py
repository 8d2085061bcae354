import json
import subprocess
import sys

import pandas as pd
import pytest

from prefreg.chapter import catalogue
from prefreg.chapter.verdict import read_verdict, tally
from prefreg.paths import ROOT

MODULE = """
module prefreg:
    snakefile: {snakefile!r}
    config: dict(studies=["entry.yaml"], results_dir="theirs")

use rule * from prefreg as pr_*

rule copy:
    input: "theirs/fits/entry/summary.csv"
    output: "copy.csv"
    shell: "cp {{input}} {{output}}"
"""


def test_every_exhibit_is_built_and_marked_as_simulated(build):
    checkout, run = build
    for name in catalogue.TABLES:
        for kind in ("csv", "md", "tex"):
            assert "SIMULATED DATA" in (checkout.results / f"tables/{name}.{kind}").read_text()
    for name in catalogue.FIGURES:
        assert (checkout.results / f"figures/{name}.png").read_bytes().startswith(b"\x89PNG")
    assert "agrees" not in pd.read_csv(checkout.results / "verdict.csv").to_numpy()
    assert "SIMULATED DATA" in run.stdout
    assert "doi:10.1287/mnsc.2016.2673" in run.stdout
    assert run.stdout.rstrip().endswith(str(checkout.results / "report.html"))


def test_fits_reach_the_configured_precision_and_carry_their_fingerprints(build):
    fits = [json.loads(path.read_text()) for path in build[0].results.glob("fits/*/fit.json")]
    assert len({fit["fingerprint"] for fit in fits}) == len(catalogue.STUDIES)
    assert all(fit["min_ess_bulk"] >= 200 and fit["simulated"] for fit in fits)


def test_a_default_run_is_brief_and_closes_with_the_tally(build):
    run = build[1]
    assert len((run.stderr + run.stdout).splitlines()) < 150
    assert tally(read_verdict(build[0].results / "verdict.csv")) in run.stdout


def test_a_second_run_does_nothing(build):
    checkout = build[0]
    before = {path: path.stat().st_ino for path in checkout.results.rglob("*.*")}
    again = checkout.snakemake()
    assert again.returncode == 0
    assert "Nothing to be done" in again.stderr
    assert "SIMULATED DATA" in again.stdout
    assert {path: path.stat().st_ino for path in checkout.results.rglob("*.*")} == before


def test_verify_fails_on_simulated_data(clone):
    run = clone.snakemake("verify")
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("Not verified.")
    assert "Error" not in run.stderr
    assert not (clone.results / "verified.txt").exists()


def test_sensitivity_adds_only_its_own_fits(clone):
    fits = {job for job in clone.due("sensitivity") if job.startswith("sample/")}
    assert fits == {f"sample/{name}" for name in catalogue.SENSITIVITY}


@pytest.mark.slow
def test_sensitivity_results_join_the_report_while_they_are_current(clone):
    def reported():
        return "2: exact probit" in (clone.results / "report.html").read_text()

    assert not reported()
    run = clone.snakemake("sensitivity")
    assert run.returncode == 0, run.stderr
    assert "tables/sensitivity" in run.stdout and reported()
    assert clone.due("all", "sensitivity") == set()

    clone.append("workflow/prefreg/reporting/report/templates/page.html", "\n")
    assert clone.snakemake().returncode == 0 and reported()
    clone.append("config/sensitivity/competition-published-undo_2.yaml", "sampling: {seed: 1}\n")
    assert "fits/competition-published-undo_2" in clone.snakemake().stdout
    assert not reported()


def test_snakemakes_own_report(build, tmp_path):
    run = build[0].snakemake("--report", tmp_path / "report.html")
    assert run.returncode == 0, run.stderr
    page = (tmp_path / "report.html").read_text()
    assert "table_9_1.csv" in page and "James R. Bland" in page


def test_until_intervals_stops_there_with_no_error(lab):
    run = lab.snakemake("--until", "intervals", "--config", "studies=entry.yaml")
    assert run.returncode == 0
    assert "Error" not in run.stdout + run.stderr
    assert (lab.path / "results/fits/entry/intervals.csv").exists()
    assert not (lab.path / "results/fits/entry/fit.json").exists()


def test_another_workflow_can_use_the_rules_under_other_names(fitted, lab):
    (lab.path / "Snakefile").write_text(MODULE.format(snakefile=str(ROOT / "Snakefile")))
    run = lab.snakemake("copy.csv", snakefile="Snakefile")
    assert run.returncode == 0, run.stderr
    summary = fitted[0].out / "fits/entry/summary.csv"
    assert (lab.path / "copy.csv").read_bytes() == summary.read_bytes()
    assert "pr_sample" in run.stderr

    # Nothing there closes the run, so a failed job has to fail as Snakemake knows it.
    lab.study("entry", "sampling: {ess: 2000, max_draws: 100}")
    assert lab.snakemake("copy.csv", snakefile="Snakefile").returncode == 1
    assert not (lab.path / "theirs/fits/entry/summary.csv").exists()


@pytest.mark.parametrize(
    ("setting", "message"),
    [
        ("raw_dri=raw", "Did you mean 'raw_dir'?"),
        ("chains=1", "chains"),
        ("raw_dir=nowhere", "nowhere/SPG2018/Extensive margin data.csv"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_job(tmp_path, setting, message):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1"]
    run = subprocess.run([*command, "--config", setting], cwd=tmp_path, capture_output=True)
    assert run.returncode == 1
    assert message in run.stderr.decode()
    assert b"Traceback" not in run.stderr
    assert not (tmp_path / "results").exists()


@pytest.mark.slow
def test_the_tables_agree_with_the_chapters_listings(lab, shared):
    run = lab.prefreg("replicate", "--raw", shared / "fixture/raw", "--out", "chapter")
    assert run.returncode == 0, run.stderr
    compare = [shared / "baseline/compare.py", lab.path / "chapter", shared / "fixture/reference"]
    compared = subprocess.run([sys.executable, *compare], capture_output=True, text=True)
    assert "29 of 29" in compared.stdout
