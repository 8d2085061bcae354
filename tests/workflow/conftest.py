import os
import re
import shutil
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from prefreg.paths import ROOT

PROJECT = ("Snakefile", "workflow", "config", "profiles", "stan", "envs", "data")
SNAKEMAKE = [sys.executable, "-m", "snakemake", "--cores", "2"]
STUDY = """\
data: people.csv
formula: entered ~ r + female
family: logit
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
sampling: {ess: 200}
"""


@dataclass
class Checkout:
    """A copy of the project, in an environment where prefreg is not installed."""

    path: Path

    @property
    def results(self):
        return self.path / "results"

    def snakemake(self, *arguments):
        env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
        command = [*SNAKEMAKE, *arguments, "--config", "ess=200"]
        return subprocess.run(command, cwd=self.path, env=env, capture_output=True, text=True)

    def due(self, *targets):
        """The jobs that a run would start, as "rule/wildcard"."""
        dry = self.snakemake("--dry-run", *targets)
        assert dry.returncode == 0, dry.stdout + dry.stderr
        return set(re.findall(r"^ +log: results/logs/(.*)\.log$", dry.stdout, re.MULTILINE))

    def append(self, name, text):
        with (self.path / name).open("a") as file:
            file.write(text)


@dataclass
class Lab:
    """A folder in which a user keeps data and study files."""

    path: Path

    @property
    def out(self):
        return self.path / "out"

    def study(self, name, more=""):
        (self.path / f"{name}.yaml").write_text(f"based_on: base.yaml\n{more}")
        return f"{name}.yaml"

    def start(self, *arguments, env=None, **options):
        return subprocess.Popen(
            [sys.executable, "-m", "prefreg", *arguments],
            cwd=self.path,
            env=os.environ | {"PYTHONPATH": str(ROOT / "workflow")} | (env or {}),
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )

    def prefreg(self, *arguments, **options):
        process = self.start(*arguments, **options)
        stdout, stderr = process.communicate()
        assert "Traceback" not in stdout + stderr
        return subprocess.CompletedProcess(arguments, process.returncode, stdout, stderr)

    def snakemake(self, *arguments, snakefile=ROOT / "Snakefile"):
        command = [*SNAKEMAKE, f"--snakefile={snakefile}", *arguments]
        return subprocess.run(command, cwd=self.path, capture_output=True, text=True)

    def run(self, *arguments, **options):
        return self.prefreg("run", *arguments, "--out", "out", **options)


@pytest.fixture(scope="session")
def build(tmp_path_factory):
    """The default run at a low precision, and what it printed."""
    checkout = Checkout(tmp_path_factory.mktemp("build") / "my café")
    checkout.path.mkdir()
    for name in PROJECT:
        if (ROOT / name).is_dir():
            ignored = shutil.ignore_patterns("__pycache__", "raw")
            shutil.copytree(ROOT / name, checkout.path / name, ignore=ignored)
        else:
            shutil.copy(ROOT / name, checkout.path)
    run = checkout.snakemake()
    assert run.returncode == 0, run.stderr[-4000:]
    return checkout, run


@pytest.fixture
def clone(build, tmp_path):
    """A copy of the finished build."""
    return Checkout(shutil.copytree(build[0].path, tmp_path / "moved"))


@pytest.fixture(scope="session")
def fitted(tmp_path_factory):
    """A user's study after `prefreg run`, and what that printed."""
    lab = Lab(tmp_path_factory.mktemp("fitted"))
    rng = np.random.default_rng(1)
    safe, female = rng.integers(2, 9, 150), rng.integers(0, 2, 150)
    entered = rng.logistic(size=150) < 0.5 * (5 - safe) - 0.5 * female
    people = pd.DataFrame({"entered": entered.astype(int), "safe": safe, "female": female})
    people["female"] = people["female"].where(people.index >= 3)
    people.to_csv(lab.path / "people.csv", index=False)
    (lab.path / "base.yaml").write_text(STUDY)
    run = lab.run(lab.study("entry"), "--cores", "2")
    assert run.returncode == 0, run.stderr
    return lab, run


@pytest.fixture
def lab(fitted, tmp_path):
    """A copy of that folder, results included."""
    return Lab(shutil.copytree(fitted[0].path, tmp_path / "lab été"))


@pytest.fixture(scope="session")
def wait_for():
    def wait(condition, seconds=120):
        deadline = time.monotonic() + seconds
        while not (met := condition()):
            assert time.monotonic() < deadline
            time.sleep(0.01)
        return met

    return wait
