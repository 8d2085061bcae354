import ast
import os
import shutil
import subprocess
import sys

import yaml

from prefreg.chapter import catalogue
from prefreg.jobs.stamps import SCRIPTS, code_of
from prefreg.paths import ROOT

STUDY = "config/studies/trust_scale-published.yaml"
TRUST = {name for name in catalogue.STUDIES if name.startswith("trust")}


def refitted(due):
    return {job.removeprefix("sample/") for job in due if job.startswith("sample/")}


def edit_study(clone, change):
    keys = yaml.safe_load((clone.path / STUDY).read_text())
    (clone.path / STUDY).write_text(yaml.safe_dump(keys | change, sort_keys=False))


def test_comments_and_touching_rerun_nothing(clone):
    clone.append(STUDY, "# A comment\n")
    for pattern in ("config/*/*", "data/*", "stan/*", "workflow/**/*.py"):
        for path in clone.path.glob(pattern):
            path.touch()
    assert clone.due() == set()


def test_a_prior_refits_only_its_study_and_a_dry_run_leaves_no_trace(clone):
    original = (clone.path / STUDY).read_text()
    edit_study(clone, {"priors": {"coefficients": "normal(0, 7)"}})
    due = clone.due()
    assert refitted(due) == {"trust_scale-published"}
    assert {"exhibits/trust", "report"} <= due
    assert "exhibits/competition" not in due
    (clone.path / STUDY).write_text(original)
    assert clone.due() == set()


def test_a_caption_refits_nothing(clone):
    edit_study(clone, {"title": "Another caption"})
    rules = {job.partition("/")[0] for job in clone.due()}
    assert rules == {"describe", "exhibits", "verdict", "report"}


def test_a_module_reruns_the_jobs_that_import_it_even_without_snakemakes_folder(clone):
    shutil.rmtree(clone.path / ".snakemake")
    clone.append("workflow/prefreg/reporting/table_files.py", "\nEDITED = True\n")
    due = clone.due()
    assert "exhibits/competition" in due
    assert not refitted(due)
    clone.append("workflow/prefreg/model/scales.py", "\nEDITED = True\n")
    assert refitted(clone.due()) == set(catalogue.STUDIES)


def test_a_template_reruns_only_the_report(clone):
    clone.append("workflow/prefreg/reporting/report/templates/page.html", "\n")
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

    run = clone.snakemake(cleaned)
    assert run.returncode == 0
    assert "SIMULATED" not in (clone.path / cleaned).read_text()
    # These were no target of that run, and came from the simulated file.
    stale = next(line for line in run.stdout.splitlines() if line.startswith("Out of date"))
    assert "report.html" in stale and "fits/trust_binary-published" in stale
    assert "competition" not in stale

    survey.touch()
    assert clone.due(cleaned) == set()
    survey.write_bytes(survey.read_bytes() + b"\0")
    os.utime(survey, (0, 0))
    assert clone.due(cleaned) == {"clean/trust"}
    shutil.rmtree(raw)
    assert clone.due(cleaned) == {"clean/trust"}


def test_a_missing_output_is_made_again(clone):
    (clone.results / "fits/trust_scale-corrected/measurement.json").unlink()
    assert refitted(clone.due()) == {"trust_scale-corrected"}


def test_a_stamp_covers_every_module_that_its_script_loads():
    for script in ("clean", "intervals", "sample", "own_report"):
        statements = ast.parse((SCRIPTS / f"{script}.py").read_bytes()).body
        imports = [ast.unparse(s) for s in statements if getattr(s, "module", "")[:8] == "prefreg."]
        show = "print(*(getattr(m, '__file__', '') for m in sys.modules.values()), sep='\\n')"
        command = [sys.executable, "-c", "\n".join(["import sys", *imports, show])]
        files = subprocess.check_output(command, cwd=ROOT / "workflow", text=True).splitlines()
        package = ROOT / "workflow/prefreg"
        loaded = {file for file in files if file.startswith(str(package))}
        assert loaded - set(map(str, code_of(script))) == {str(package / "__init__.py")}
