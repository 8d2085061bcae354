"""Record what each study fits."""

import json
from pathlib import Path

from prefreg_job import job

from prefreg.jobs.attempts import attempt, require
from prefreg.reporting.records import StudyRecord, write_record
from prefreg.study.schema import Study

with job(snakemake, despite_failures=True):
    records = map(Path, snakemake.output.records)
    for record, (keys, simulated) in zip(records, snakemake.params.studies, strict=True):
        with attempt([record]):
            notes = record.with_name("notes.json")
            require([notes])
            study = Study.model_validate(keys)
            said = json.loads(notes.read_bytes())
            write_record(StudyRecord.of(study, keys, simulated, said), record)
