# The checked settings and studies, and what the rules share.
# A rule whose shell command is STEP runs `prefreg.steps.<the rule's name>`.

import os
import re
from pathlib import Path

from prefreg.chapter import catalogue, sources
from prefreg.inference.program import program_key
from prefreg.paths import ROOT
from prefreg.pipeline.messages import as_one_message
from prefreg.pipeline.settings import read_settings
from prefreg.pipeline.studies import load_studies, portable_keys
from prefreg.pipeline.supervisor import Supervisor

with as_one_message():
    SETTINGS = read_settings(config)
    RESULTS = SETTINGS.results_dir
    if SETTINGS.studies or SETTINGS.plan:
        RAW = {}
        STUDIES = load_studies(SETTINGS.studies, SETTINGS)
        MAIN_STUDIES = list(STUDIES)
    else:
        RAW = sources.locate(SETTINGS.raw_dir and SETTINGS.raw_dir.absolute(), RESULTS / "stand_in")
        STUDIES = load_studies(
            (catalogue.STUDIES | catalogue.SENSITIVITY).values(), SETTINGS, RESULTS / "cleaned"
        )
        MAIN_STUDIES = list(catalogue.STUDIES)

    # Snakemake keeps .snakemake/ in its working directory, which a read-only checkout cannot be.
    if not os.access(Path.cwd(), os.W_OK):
        RESULTS = RESULTS.absolute()
        RESULTS.mkdir(parents=True, exist_ok=True)

        workdir: RESULTS


FIT = RESULTS / "fits" / "{study}"
LOGS = RESULTS / "logs"
BENCHMARKS = RESULTS / "benchmarks"
ENVIRONMENT = ROOT / "envs" / "environment.yml"
PROGRAM = program_key()

# A fit has these files even if it fails its diagnostics.
FITTED = ("study.json", "fit.json", "posterior.nc")
REPORTED = (*FITTED, "flow.csv", "intervals.csv", "priors.csv", "measurement.json")


def one_of(names):
    return "|".join(map(re.escape, names))


wildcard_constraints:
    study=one_of(STUDIES),


def fit_files(studies, *names):
    return [RESULTS / "fits" / study / name for study in studies for name in names]


def cleaned_files(data_sets, *suffixes):
    return [RESULTS / "cleaned" / f"{name}.{suffix}" for name in data_sets for suffix in suffixes]


def table_files(*names):
    return [
        RESULTS / "tables" / f"{name}.{kind}" for name in names for kind in ("csv", "md", "tex")
    ]


def figure_files(*names):
    return [RESULTS / "figures" / f"{name}.{kind}" for name in names for kind in ("png", "pdf")]


def data_set_of(study):
    return STUDIES[study].data_files()[0].stem


def data_files(wildcards):
    """Files that no job makes are `ancient`: their content counts, and their time stamps do not."""
    if SETTINGS.studies:
        return [ancient(file) for file in STUDIES[wildcards.study].data_files()]
    return cleaned_files([data_set_of(wildcards.study)], "csv")


def raw_file(wildcards):
    raw = RAW[wildcards.data_set]
    if raw.origin == "stand_in":
        return RESULTS / "stand_in" / sources.DATA_SETS[wildcards.data_set].path
    return ancient(raw.path)


def is_simulated(wildcards):
    if SETTINGS.studies:
        files = STUDIES[wildcards.study].data_files()
        return any(file.with_name(sources.MARKER).exists() for file in files)
    return RAW[data_set_of(wildcards.study)].simulated


def sampling_of(wildcards):
    return STUDIES[wildcards.study].sampling.model_dump()


def chains_at_once(wildcards):
    """Many studies keep the cores busy best with one each."""
    return max(1, STUDIES[wildcards.study].sampling.chains // len(STUDIES))


def once_all_are_checked(job_is_due):
    """Have a job wait until each of a user's studies has been read, so that bad input stops it.

    Snakemake reruns whatever waits for a new file, so only a job that is due anyway may wait.
    """
    return fit_files(STUDIES, "problem.json") if SETTINGS.studies and job_is_due else []


def before_compiling(wildcards):
    record = RESULTS / "program.txt"
    return once_all_are_checked(not record.exists() or PROGRAM not in record.read_text())


def before_sampling(wildcards):
    others = once_all_are_checked(not (RESULTS / "fits" / wildcards.study / "fit.json").exists())
    return [file for file in others if file.parent.name != wildcards.study]


def grows(base, per_input_mb=0):
    """A resource that grows with the size of the job's input, and doubles with each retry."""
    return lambda wildcards, input, attempt: round(
        (base + per_input_mb * input.size_mb) * 2 ** (attempt - 1)
    )


def tasks_of(studies):
    """For a job that takes only the tasks' payoffs from these study files."""
    return [
        task.first.model_dump(mode="json")
        for study in studies
        for task in STUDIES[study].preferences.values()
    ]


def tasks_behind_stand_in(wildcards):
    data_set = sources.STAND_INS[wildcards.file]
    source = sources.DATA_SETS[data_set].source
    return tasks_of(
        study
        for study in catalogue.CORRECTED_STUDIES
        if sources.DATA_SETS[data_set_of(study)].source == source
    )


def tasks_behind_figure(wildcards):
    return tasks_of(["trust_binary-published"] if wildcards.name == "figure_9_2" else [])


def inputs_by_exhibit(main, sensitivity):
    """Only a fit that passed has a summary. The sensitivity exhibits show failed fits as such."""
    inputs = {name: fit_files(studies, *FITTED, "summary.csv") for name, studies in main.items()}
    return inputs | {name: fit_files(studies, *FITTED) for name, studies in sensitivity.items()}


def closing_message(done):
    shown = ("effects.txt", "verified.txt", "summary.txt")
    parts = [file.read_text("utf-8") for file in sorted(done) if file.name in shown]
    if any(file.parent.name == "cleaned" for file in done):
        parts.append(sources.closing_message(RAW))
    parts += [f"Report: {file}" for file in done if file.name == "report.html"]
    return "\n\n".join(part.strip() for part in parts if part)


SUPERVISOR = Supervisor(workflow, RESULTS, SETTINGS.prefork, closing_message)
STEP = SUPERVISOR.command
