"""Measures speed and memory, and prints Markdown tables with each target met or missed.

    ./run python -m benchmarks.speed --out DIR [options] [PATTERN ...]

Jobs are named CASE/PEOPLE/TOOL or CASE/TOOL, and a pattern such as 'logit/*' or '*/nutpie' picks
them. Each result is appended to DIR/results.csv, and the tables cover all that it holds.
"""

import argparse
import math
import secrets
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from fnmatch import fnmatchcase
from itertools import groupby
from pathlib import Path
from threading import Lock

from prefreg.errors import InputError
from prefreg.inference.program import executable
from prefreg.install.toolchain import ensure_cmdstan

from .jobs import DEFAULT, EVERY, Job
from .report import report
from .results import Results, append
from .tools import Setup, run_job


def _path(text: str) -> Path:
    return Path(text).absolute()  # not resolved: an environment's Python is a link


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("patterns", nargs="*", metavar="PATTERN", help="default: a selection, most important first")
    add("--out", type=_path, required=True, help="folder for results.csv and scratch files")
    add("--raw", type=_path, help="the chapter's raw files")
    add("--baseline", type=_path, help="run_chapter.py, which runs the chapter's listings")
    add("--peer-python", type=_path, help="a Python with benchmarks/requirements.txt")
    add("--seed", type=int, help="default: that of results.csv, or a fresh one")
    add("--jobs", type=int, default=2, help="jobs at once, where wall time is no target")
    add("--limit", type=float, default=400, help="seconds after which a job is stopped")
    add("--minutes", type=float, default=math.inf, help="start no job after this long")
    add("--missing", action="store_true", help="skip jobs that have already finished")
    add("--list", action="store_true", help="only name the jobs")
    return parser


def _measure_all(jobs: list[Job], setup: Setup, arguments: argparse.Namespace) -> None:
    ensure_cmdstan()
    executable()
    deadline, writing = time.monotonic() + 60 * arguments.minutes, Lock()

    def measure(job: Job) -> None:
        if time.monotonic() > deadline:
            return
        try:
            row = run_job(job, setup, arguments.limit)
        except InputError as error:
            print(f"{job}: skipped. {error}", file=sys.stderr)
            return
        with writing:
            append(setup.out / "results.csv", {"job": job, "seed": setup.seed, **row})
            print(f"{job}: {row['status']}, {row['wall_s']:.1f} s", file=sys.stderr)

    for alone, group in groupby(jobs, lambda job: job.alone):
        with ThreadPoolExecutor(1 if alone else arguments.jobs) as pool:
            list(pool.map(measure, group))


def main() -> None:
    parser = _parser()
    arguments = parser.parse_args()
    earlier = Results(arguments.out / "results.csv")
    seeds = {seed for seed in (arguments.seed, earlier.seed) if seed is not None}
    if len(seeds) > 1:
        parser.error(f"results.csv was measured with seed {earlier.seed}; give another --out")
    seed = seeds.pop() if seeds else secrets.randbelow(2**31)
    setup = Setup(arguments.out, seed, arguments.raw, arguments.baseline, arguments.peer_python)

    jobs = [] if arguments.patterns else DEFAULT
    for pattern in arguments.patterns:
        if not (matches := [job for job in EVERY if fnmatchcase(str(job), pattern)]):
            parser.error(f"no job matches {pattern}; see --list '*'")
        jobs += [job for job in matches if job not in jobs]
    if arguments.missing:
        jobs = [job for job in jobs if earlier.status(job) != "ok"]
    if arguments.list:
        print(*jobs, sep="\n")
        return
    for option in sorted({option for job in jobs if (option := setup.lacks(job))}):
        print(f"Skipping the jobs that need {option}.", file=sys.stderr)
    _measure_all([job for job in jobs if not setup.lacks(job)], setup, arguments)
    print(report(Results(arguments.out / "results.csv")))


if __name__ == "__main__":
    main()
