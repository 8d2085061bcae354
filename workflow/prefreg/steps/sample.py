"""Fit a study."""

import time
from pathlib import Path

from cmdstanpy import cmdstan_version

from prefreg.model.fit import fit_problem
from prefreg.model.problem import Problem
from prefreg.pipeline.code import file_hash
from prefreg.results.store import save_fit
from prefreg.study.sampling import Sampling

PRELOAD = ("xarray", "h5netcdf")


def run(
    problem: Path,
    data: list[Path],
    sampling: Sampling,
    simulated: bool,
    record: Path,
    threads: int,
    fingerprint: str,
) -> None:
    started = time.perf_counter()
    posterior = fit_problem(Problem.model_validate_json(problem.read_bytes()), sampling, threads)
    print(posterior.diagnostics.model_dump_json(indent=1))
    hashes = {file.name: file_hash(file) for file in (*data, problem)}
    wall_s = time.perf_counter() - started
    versions = {"cmdstan": ".".join(map(str, cmdstan_version() or ()))}
    save_fit(record.parent, posterior, fingerprint, hashes, wall_s, simulated, versions)
