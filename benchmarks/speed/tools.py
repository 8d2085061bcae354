"""Turns a job into a command, and the command's files into a row of results."""

import json
import shutil
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from prefreg.data.selection import build_sample
from prefreg.jobs.process import THREAD_LIMITS
from prefreg.model.assembly import build_problem
from prefreg.paths import ROOT
from prefreg.study.load import load_study

from .cases import LISTINGS, write_study
from .jobs import DEFAULT_RUN, STUDY_RUN, Job
from .process import measure

# Chains, and iterations with warm-up. Those of trust_binary are part of a target.
LISTING_RUNS = {
    "competition": (4, 2000),
    "cooperation": (2, 1000),
    "trust_binary": (4, 2000),
    "trust_scale": (2, 2400),
}
_HERE = Path(__file__).parent
_PREFREG = [sys.executable, "-m", "prefreg"]
_SNAKEMAKE = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "all", "--config"]
_COMPILE_OURS = "from prefreg.inference.program import executable; executable()"
_COMPILE_LISTINGS = """
import runpy, sys
script = runpy.run_path(sys.argv[1])
for name, (before, after, *_) in script["MODELS"].items():
    script["compile_listing"](name, before, after)
"""


@dataclass(frozen=True)
class Setup:
    """What every job shares."""

    out: Path
    seed: int
    raw: Path | None
    baseline: Path | None
    peer_python: Path | None

    def lacks(self, job: Job) -> str | None:
        """The option without which the job cannot run."""
        if (job.case in LISTINGS or job == DEFAULT_RUN) and not self.raw:
            return "--raw"
        if job.tool == "listing" and not self.baseline:
            return "--baseline"
        return "--peer-python" if job.tool == "nutpie" and not self.peer_python else None


@dataclass(frozen=True)
class _Command:
    words: list[Any]
    result: str | None = None  # the JSON file that it leaves in its folder
    env: dict[str, str] = field(default_factory=dict)


def run_job(job: Job, setup: Setup, limit_s: float) -> dict[str, Any]:
    """Measure one job. An idle one repeats a command that has already finished."""
    idle = job.case == "idle"
    if idle:
        like = DEFAULT_RUN if job.tool == "snakemake" else STUDY_RUN
        folder, job = setup.out / "work" / str(like), Job(like.case, job.tool, like.people)
    else:
        folder = setup.out / "work" / str(job)
        shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True, exist_ok=True)
    command = _command(job, setup, folder)
    for _ in range(1 + idle):
        row = measure(command.words, folder, THREAD_LIMITS | command.env, limit_s)
    if row["status"] == "ok" and command.result and not idle:
        row |= _sampling(json.loads((folder / command.result).read_text()))
    return row


def _command(job: Job, setup: Setup, folder: Path) -> _Command:
    words: list[Any]
    if job == Job("compile", "fit"):
        return _Command([sys.executable, "-c", _COMPILE_OURS], env={"PREFREG_CACHE": str(folder)})
    if job == Job("compile", "listing"):
        words = [sys.executable, "-c", _COMPILE_LISTINGS, setup.baseline]
        return _Command(words, env={"TMPDIR": str(folder)})
    if job == DEFAULT_RUN:
        return _Command([*_SNAKEMAKE, f"raw_dir={setup.raw}", f"seed={setup.seed}"])
    if job.tool == "listing":
        name, (chains, iterations) = LISTINGS[job.case][0], LISTING_RUNS[job.case]
        settings = ["--chains", chains, "--iter", iterations]
        words = [sys.executable, setup.baseline, setup.raw, ".", name, *settings]
        return _Command(words, f"{name}.json")

    study = write_study(job.case, job.people, setup.seed, setup.raw, folder)
    if job.tool == "nutpie":
        loaded, problem = load_study(study), folder / "problem.json"
        problem.write_text(build_problem(loaded, build_sample(loaded)).model_dump_json())
        words = [setup.peer_python, _HERE / "peer.py", problem, "fit.json", setup.seed]
        return _Command(words, "fit.json")
    record = "results/fits/study/fit.json"
    return {
        "fit": _Command([sys.executable, _HERE / "fit.py", study, "fit.json"], "fit.json"),
        "run": _Command([*_PREFREG, "run", study], record),
        "snakemake": _Command([*_SNAKEMAKE, f"studies={study}"], record),
        "check": _Command([*_PREFREG, "check", study]),
        "help": _Command([*_PREFREG, "--help"]),
    }[job.tool]


def _sampling(result: dict[str, Any]) -> dict[str, Any]:
    if "sampling_cpu_s" in result:  # a listing
        rhat = max(row["rhat"] for row in result["posterior"].values())
        result = result | {"cpu_s": result["sampling_cpu_s"], "max_rhat": rhat}
    return {
        "fit_cpu_s": result["cpu_s"],
        "ess": result["min_ess_bulk"],
        "rhat": result["max_rhat"],
        "divergences": result["divergences"],
        "attempts": result.get("attempts"),
        "means": json.dumps(result.get("means", {})),
    }
