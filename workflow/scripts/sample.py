"""Fit a study, and judge whether the measurement carries its result."""

import time
from pathlib import Path

from prefreg_job import job

from cmdstanpy import cmdstan_version

from prefreg.atomic import file_hash
from prefreg.checks.assess import assess
from prefreg.inference.fit import fit_problem
from prefreg.model.choices import RawChoices
from prefreg.model.problem import Problem
from prefreg.reporting.records import write_record
from prefreg.reporting.store import save_fit
from prefreg.study.sampling import Sampling

with job(snakemake):
    started = time.perf_counter()
    files = [*map(Path, snakemake.input.data), Path(snakemake.input.problem)]
    problem = Problem.model_validate_json(files[-1].read_bytes())
    sampling = Sampling.model_validate(snakemake.params.sampling)
    posterior = fit_problem(problem, sampling, snakemake.threads)
    print(posterior.diagnostics.model_dump_json(indent=1))
    save_fit(
        Path(snakemake.output.record).parent,
        posterior,
        fingerprint=Path(snakemake.input.stamp).read_text(),
        inputs={file.name: file_hash(file) for file in files},
        wall_s=time.perf_counter() - started,
        simulated=snakemake.params.simulated,
        versions={"cmdstan": ".".join(map(str, cmdstan_version() or ()))},
    )
    if checks := snakemake.output.get("assessment"):
        choices = RawChoices.model_validate_json(Path(snakemake.input.choices).read_bytes())
        write_record(assess(problem, choices, posterior, sampling, snakemake.threads), Path(checks))
