import os
import shutil
import subprocess
import sys

import yaml

from prefreg.chapter import catalogue
from prefreg.paths import ROOT
from prefreg.pipeline.code import code_hashes

STUDY = "config/studies/trust_scale-published.yaml"
TRUST = {name for name in catalogue.STUDIES if name.startswith("trust")}


def refitted(due):
    return {job.removeprefix("sample/") for job in due if job.startswith("sample/")}


def edit_study(clone, change):
    keys = yaml.safe_load((clone.path / STUDY).read_text())
    (clone.path / STUDY).write_text(yaml.safe_dump(keys | change, sort_keys=False))


def test_moving_touching_and_losing_snakemakes_folder_rerun_nothing(clone):
    clone.append(STUDY, "# A comment\n")
    for pattern in ("results/stand_in/*", "results/cleaned/*", "stan/*", "workflow/**/*.py"):
        for path in clone.path.glob(pattern):
            path.touch()
    assert clone.due() == set()


def test_a_prior_refits_only_its_study_and_a_dry_run_leaves_no_trace(clone):
    original = (clone.path / STUDY).read_text()
    edit_study(clone, {"priors": {"coefficients": "normal(0, 7)"}})
    due = clone.due()
    assert refitted(due) == {"trust_scale-published"}
    assert {"table/table_9_4", "report"} <= due
    assert "table/table_9_4_corrected" not in due
    (clone.path / STUDY).write_text(original)
    assert clone.due() == set()


def test_a_caption_refits_nothing(clone):
    edit_study(clone, {"title": "Another caption"})
    rules = {job.partition("/")[0] for job in clone.due()}
    assert rules == {"describe", "table", "verdict", "report"}


def test_a_module_reruns_the_steps_that_import_it(clone):
    clone.append("workflow/prefreg/results/latex.py", "\nEDITED = True\n")
    due = clone.due()
    assert "table/table_9_1" in due
    assert not refitted(due)
    clone.append("workflow/prefreg/model/scales.py", "\nEDITED = True\n")
    assert refitted(clone.due()) == set(catalogue.STUDIES)


def test_a_template_reruns_only_the_report(clone):
    clone.append("workflow/prefreg/results/report/templates/page.html", "\n")
    assert clone.due() == {"report"}


def test_a_stan_include_recompiles_and_refits(clone):
    clone.append(next(clone.path.glob("stan/functions/*.stan")), "// Edited\n")
    due = clone.due()
    assert "compile" in due
    assert refitted(due) == set(catalogue.STUDIES)
    assert "clean/trust" not in due


def test_real_files_are_noticed_when_they_come_change_and_go(clone):
    raw, cleaned = clone.path / "data/raw/HW2025", "results/cleaned/trust.csv"
    shutil.copytree(clone.results / "stand_in/HW2025", raw)
    survey = next(raw.rglob("*.dta"))
    os.utime(survey, (0, 0))
    assert refitted(clone.due()) == TRUST

    assert clone.snakemake(cleaned).returncode == 0
    assert "SIMULATED" not in (clone.path / cleaned).read_text()
    # These were no target of that run, and came from the simulated file.
    assert not (clone.results / "tables/table_9_3.csv").exists()
    assert not (clone.results / "report.html").exists()
    assert (clone.results / "tables/table_9_1.csv").exists()

    survey.touch()
    assert clone.due(cleaned) == set()
    survey.write_bytes(survey.read_bytes() + b"\0")
    os.utime(survey, (0, 0))
    assert clone.due(cleaned) == {"clean/trust"}
    shutil.rmtree(raw)
    assert clone.due(cleaned) == {"clean/trust"}


def test_a_damaged_or_missing_output_is_made_again(clone):
    (clone.results / "fits/trust_binary-published/posterior.nc").write_bytes(b"cut short")
    (clone.results / "fits/trust_scale-corrected/people.csv").unlink()
    assert refitted(clone.due()) == {"trust_binary-published", "trust_scale-corrected"}


def test_the_scan_of_imports_finds_every_module_that_a_step_loads():
    steps = [f"prefreg.steps.{path.stem}" for path in ROOT.glob("workflow/prefreg/steps/[!_]*.py")]
    script = f"import sys, {', '.join(steps)}; print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], cwd=ROOT / "workflow", capture_output=True)
    loaded = {f"{name.replace('.', '/')}.py" for name in run.stdout.decode().split()}
    loaded = {name for name in loaded if (ROOT / "workflow" / name).is_file()}
    assert len(loaded) > len(steps)
    assert loaded <= {name for step in steps for name in code_hashes(step)}
