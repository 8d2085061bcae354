"""The tutorial and the examples, in a folder that holds nothing but examples/."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import prefreg
from prefreg.cli.overview import overview
from prefreg.study.load import load_study

ROOT = Path(__file__).resolve().parents[2]
TUTORIAL = (ROOT / "docs/tutorial.md").read_text("utf-8")
STUDIES = sorted(path.name for path in (ROOT / "examples").glob("*.*") if path.suffix != ".md")


@pytest.fixture
def clone(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    return tmp_path


@pytest.mark.parametrize("name", STUDIES)
def test_each_example_is_ready_to_fit_on_data_marked_as_simulated(clone, name):
    study = load_study(clone / "examples" / name)
    assert "Ready to fit" in overview(study)
    assert all(file.with_name("SIMULATED").exists() for file in study.data_files())


@pytest.mark.slow
@pytest.mark.parametrize("name", STUDIES)
def test_each_example_passes_its_diagnostics(clone, name):
    assert prefreg.fit(clone / "examples" / name).table().title.startswith("SIMULATED DATA")


def test_the_data_are_those_that_their_script_writes(clone):
    subprocess.run([sys.executable, clone / "examples/data/simulate.py"], check=True)
    for file in (ROOT / "examples/data").glob("*.csv"):
        assert (clone / file.relative_to(ROOT)).read_text() == file.read_text()


def test_the_tutorial_quotes_the_study_files_as_they_are():
    quoted = re.findall(r"`(examples/[\w-]+\.yaml)`:\n\n```yaml\n(.*?)```", TUTORIAL, re.DOTALL)
    assert len(quoted) == 2
    for name, text in quoted:
        assert text in (ROOT / name).read_text("utf-8")


@pytest.mark.slow
def test_the_tutorials_commands_make_the_files_that_it_names(clone):
    environment = os.environ | {"PYTHONPATH": str(ROOT / "workflow")}
    for command in re.findall(r"^\$ (prefreg .*)", TUTORIAL, re.MULTILINE):
        arguments = [sys.executable, "-m", *shlex.split(command)]
        run = subprocess.run(arguments, cwd=clone, env=environment, capture_output=True, text=True)
        assert run.returncode == 0, run.stderr
    named = re.findall(r"`((?:tables|figures|fits)/[\w/-]+\.\w+)`", TUTORIAL)
    assert len(named) > 3
    assert all((clone / "results/insurance" / name).stat().st_size for name in named)
    table = (clone / "results/insurance/tables/side_by_side.md").read_text("utf-8")
    assert all(label in table for label in re.findall(r"^\| (Risk av[^|]*?) +\|", TUTORIAL, re.M))
