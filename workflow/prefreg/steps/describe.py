"""Record what a study fits."""

import json
from pathlib import Path
from typing import Any

from prefreg.reporting.records import StudyRecord, write_record
from prefreg.study.schema import Study


def run(study_keys: dict[str, Any], notes: Path, simulated: bool, record: Path) -> None:
    study = Study.model_validate(study_keys)
    described = StudyRecord(
        name=study.name,
        title=study.title or "",
        formula=study.formula,
        family=study.family,
        simulated=simulated,
        notes=json.loads(notes.read_bytes()),
        data_files=[file.name for file in study.data_files()],
        study=study_keys,
    )
    write_record(described, record)
