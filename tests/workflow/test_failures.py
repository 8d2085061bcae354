"""Whatever fails, the rest is built, the reason is given, and the exit status is 1."""

import shutil

import pandas as pd

from prefreg.chapter import catalogue


def break_function(checkout, module, name):
    raising = f"def {name}(*arguments, **options):\n    raise ValueError('no such luck')\n"
    checkout.append(f"workflow/prefreg/{module}.py", f"\n\n{raising}")


def test_a_truncated_workbook_costs_only_its_own_table(clone):
    whole = (clone.results / "stand_in/DIK2016.xlsx").read_bytes()
    workbook = clone.path / "data/raw/DIK2016.xlsx"
    workbook.parent.mkdir()
    workbook.write_bytes(whole[: len(whole) // 2])
    run = clone.snakemake()
    assert run.returncode == 1
    assert "Traceback" not in run.stderr and "DIK2016.xlsx" in run.stderr.split("Error:")[1]
    assert run.stdout.rstrip().endswith("report.html")

    verdict = pd.read_csv(clone.results / "verdict.csv").query("verdict == 'not checked'")
    blamed = verdict["reason"].str.contains("DIK2016.xlsx").groupby(verdict["exhibit"]).all()
    assert blamed["table_9_2"] and not blamed[["table_9_1", "table_9_3", "table_9_4"]].any()
    assert "DIK2016.xlsx" in (clone.results / "report.html").read_text()
    tables = {path.stem for path in clone.results.glob("tables/table_9_?.csv")}
    assert tables == {"table_9_1", "table_9_3", "table_9_4"}
    assert not (clone.results / "fits/cooperation-published/fit.json").exists()
    assert all(path.stat().st_size for path in clone.results.glob("[cft]*/**/[!.]*.*"))

    # The report alone, though it exists, is not done with.
    assert {"clean/cooperation", "report"} <= clone.due("results/report.html")


def test_a_failed_check_and_a_failed_comparison_leave_the_fits_and_the_report(lab, clone):
    break_function(clone, "checks/assess", "assess")
    break_function(clone, "reporting/comparison", "loo_table")
    studies = f"studies=[entry.yaml, {lab.study('probit', 'family: probit')}]"
    run = lab.snakemake("--config", studies, snakefile=clone.path / "Snakefile")
    results = lab.path / "results"
    assert run.returncode == 1
    assert "the measurement checks of entry" in run.stderr and "This affects loo" in run.stderr
    assert "probit: average marginal effects" in run.stdout
    assert "no such luck" in (results / "report.html").read_text()
    tables = {path.stem for path in results.glob("tables/[!.]*.csv")}
    assert tables == {"estimates_entry", "estimates_probit", "side_by_side", "population"}


def test_verify_asks_for_precision_only_of_real_published_studies(clone):
    def fits(*targets):
        return {job.partition("/")[2] for job in clone.due(*targets) if job.startswith("sample/")}

    assert fits("verify") == set()
    shutil.copytree(clone.results / "stand_in/SPG2018", clone.path / "data/raw/SPG2018")
    fit = clone.results / "fits/competition-published/fit.json"
    assert clone.snakemake("verify").returncode == 1
    least = pd.read_json(fit, typ="series")["min_ess_bulk"]
    assert least >= catalogue.VERIFY_ESS["competition-published"]
    assert fits() == set()
