"""Build a study's sample, its intervals and the problem that the model fits."""

import json
from pathlib import Path

from prefreg_job import job

from prefreg.atomic import write_text
from prefreg.data.intervals import interval_table
from prefreg.data.selection import build_sample
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.model.prior_table import prior_table
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import write_record
from prefreg.reporting.sample_record import describe_sample
from prefreg.study.schema import Study

with job(snakemake):
    output, simulated = snakemake.output, snakemake.params.simulated
    study = Study.model_validate(snakemake.params.study_keys)
    sample = build_sample(study)
    problem = build_problem(study, sample)
    if not snakemake.params.curves:  # the chapter has figures of its own
        problem = problem.model_copy(update={"predictions": [], "distributions": []})
    write_csv(interval_table(sample), Path(output.intervals), simulated)
    write_csv(sample.flow, Path(output.flow), simulated)
    write_csv(prior_table(problem), Path(output.priors), simulated)
    write_record(describe_sample(sample, problem), Path(output.sample))
    write_text(Path(output.notes), json.dumps(sample.notes))
    write_text(Path(output.choices), raw_choices(study, sample).model_dump_json())
    write_text(Path(output.problem), problem.model_dump_json())
