# The checked settings and studies, and what the rules share.

import os
import re
from functools import cache

from prefreg.chapter import catalogue, sources
from prefreg.jobs.messages import as_one_message
from prefreg.jobs.process import prepare_for_scripts
from prefreg.jobs.settings import read_settings
from prefreg.jobs.studies import load_studies, portable_keys
from prefreg.paths import ROOT
from prefreg.study.presentation import PRESENTATION_KEYS

with as_one_message():
    SETTINGS = read_settings(config)
    RESULTS = SETTINGS.results_dir
    if SETTINGS.studies or SETTINGS.plan:
        RAW = {}
        STUDIES = load_studies(SETTINGS.studies, SETTINGS)
        MAIN_STUDIES = list(STUDIES)
    else:
        RAW = sources.locate(SETTINGS.raw_dir, RESULTS / "stand_in")
        STUDIES = load_studies(
            (catalogue.STUDIES | catalogue.SENSITIVITY).values(), SETTINGS, RESULTS / "cleaned"
        )
        MAIN_STUDIES = list(catalogue.STUDIES)
    prepare_for_scripts()

    # Snakemake keeps .snakemake/ in its working directory, which a read-only checkout cannot be.
    if not os.access(Path.cwd(), os.W_OK):
        RESULTS = RESULTS.absolute()
        RESULTS.mkdir(parents=True, exist_ok=True)

        workdir: RESULTS


FIT = RESULTS / "fits" / "{study}"
LOGS = RESULTS / "logs"
BENCHMARKS = RESULTS / "benchmarks"

# The longest fits start first, so that short jobs fill the cores at the end.
BEFORE_FITS = 100  # the priority of what a fit waits for

# A fit has these files even if it fails its diagnostics.
FITTED = ("study.json", "fit.json", "posterior.nc")
REPORTED = (*FITTED, "flow.csv", "intervals.csv", "priors.csv", "sample.json", "measurement.json")

# Each file of rules adds to these.
TARGETS = []  # of `all`
OTHER_OUTPUTS = []  # with the targets, what may not be somebody else's file
CLOSING = {}  # what the last message shows or names, each with its job's stamp


def example_of(study):
    return "sensitivity" if study in catalogue.SENSITIVITY else re.split("[-_]", study)[0]


# A small job spends its time on imports, so it serves a batch of studies: those of one example, or
# all of a user's. The key ends the rule's name.
BATCHES = {}
for study in STUDIES:
    BATCHES.setdefault(f"_{example_of(study)}" if RAW else "", []).append(study)


def one_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


wildcard_constraints:
    study=one_of(STUDIES),


def fit_files(studies, *names):
    return [RESULTS / "fits" / study / name for study in studies for name in names]


def cleaned_files(data_sets):
    kinds = ("csv", "flow.csv", "json")
    return [RESULTS / "cleaned" / f"{name}.{kind}" for name in data_sets for kind in kinds]


def table_files(*names):
    kinds = ("csv", "md", "tex")
    return [RESULTS / "tables" / f"{name}.{kind}" for name in names for kind in kinds]


def figure_files(*names):
    return [RESULTS / "figures" / f"{name}.{kind}" for name in names for kind in ("png", "pdf")]


def data_set_of(study):
    return study.data_files()[0].stem


def data_files(wildcards):
    """Files that no job makes are `ancient`: their bytes count, through a stamp."""
    study = STUDIES[wildcards.study]
    if RAW:
        return [RESULTS / "cleaned" / f"{data_set_of(study)}.csv"]
    return [ancient(file) for file in study.data_files()]


def raw_file(wildcards):
    raw = RAW[wildcards.data_set]
    if raw.origin == "stand_in":
        return RESULTS / "stand_in" / sources.DATA_SETS[wildcards.data_set].path
    return ancient(raw.path)


def is_simulated(study):
    if RAW:
        return RAW[data_set_of(study)].simulated
    return any(file.with_name(sources.MARKER).exists() for file in study.data_files())


def of_study(function):
    """Makes a function of a study into one of a job's wildcards."""
    return lambda wildcards: function(STUDIES[wildcards.study])


def grows(base, per_input_mb=0):
    """A resource that grows with the size of the job's input, and doubles with each retry."""
    return lambda wildcards, input, attempt: round(
        (base + per_input_mb * input.size_mb) * 2 ** (attempt - 1)
    )
