"""Record what a study fits."""

import json
from pathlib import Path

from prefreg_job import job

from prefreg.reporting.records import StudyRecord, write_record
from prefreg.study.schema import Study

with job(snakemake):
    study = Study.model_validate(snakemake.params.study_keys)
    described = StudyRecord(
        name=study.name,
        title=study.title or "",
        formula=study.formula,
        family=study.family,
        simulated=snakemake.params.simulated,
        notes=json.loads(Path(snakemake.input.notes).read_bytes()),
        data_files=[file.name for file in study.data_files()],
        study=snakemake.params.study_keys,
    )
    write_record(described, Path(snakemake.output.record))
