"""Fit a study."""

import time
from pathlib import Path

from cmdstanpy import cmdstan_version

from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.model.problem import Problem
from prefreg.pipeline.code import file_hash
from prefreg.pipeline.messages import log_error
from prefreg.pipeline.receipts import PROVISIONAL
from prefreg.reporting.store import save_fit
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
) -> str | None:
    started = time.perf_counter()
    posterior = _fit(Problem.model_validate_json(problem.read_bytes()), sampling, threads)
    print(posterior.diagnostics.model_dump_json(indent=1))
    hashes = {file.name: file_hash(file) for file in (*data, problem)}
    wall_s = time.perf_counter() - started
    versions = {"cmdstan": ".".join(map(str, cmdstan_version() or ()))}
    save_fit(record.parent, posterior, fingerprint, hashes, wall_s, simulated, versions)
    return None if posterior.diagnostics.draws else PROVISIONAL


def _fit(problem: Problem, sampling: Sampling, threads: int) -> Posterior:
    """A crash counts as a failed fit, so that the report is still built."""
    try:
        return fit_problem(problem, sampling, threads)
    except MemoryError:
        raise  # a cluster retries a failed job with more
    except Exception as error:
        diagnostics = Diagnostics(
            n=len(problem.outcome.person),
            people=len(problem.people),
            seed=sampling.seed,
            cpu_s=0,
            attempts=0,
            failure=f"The fit stopped. {log_error(error, 'its log under logs/sample')}",
        )
        return Posterior(diagnostics)
