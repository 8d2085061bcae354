"""The JSON files in a fit's folder."""

from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, Field

from prefreg.atomic import write_text
from prefreg.inference.posterior import Diagnostics
from prefreg.model.problem import Problem
from prefreg.reporting.migrations import FORMAT_VERSION, read_json
from prefreg.study.schema import Study

SIMULATED = "SIMULATED DATA"


class StudyRecord(BaseModel):
    """study.json: what was fitted."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    name: str
    title: str = ""
    formula: str
    family: str
    simulated: bool = False
    notes: list[str] = []
    data_files: list[str] = []  # names, with no folders
    study: dict[str, Any] = {}  # every key, defaults included

    @classmethod
    def of(cls, study: Study, keys: dict[str, Any], simulated: bool, notes: list[str]) -> Self:
        return cls(
            name=study.name,
            title=study.title or "",
            formula=study.formula,
            family=study.family or "",
            simulated=simulated,
            notes=notes,
            data_files=[file.name for file in study.data_files()],
            study=keys,
        )


class SampleRecord(BaseModel):
    """sample.json: what tables say about the sample, besides its size."""

    labels: dict[str, str] = {}  # every column, with the data file's label or else its name
    value_labels: dict[str, dict[str, str]] = {}  # by column and code
    groups: dict[str, int] = {}  # how many there are in each grouping, apart from people
    as_recorded: list[str] = []  # preferences whose task is taken to have no noise, unasked


class FitRecord(Diagnostics):
    """fit.json: how the fit went, and what it was made from."""

    model_config = ConfigDict(ser_json_inf_nan="null")  # so that any JSON reader takes the file

    format_version: int = FORMAT_VERSION
    simulated: bool = False
    wall_s: float | None = None
    fingerprint: str = ""  # of everything that decides the draws
    inputs: dict[str, str] = Field(default_factory=dict)  # SHA-256 by file name
    versions: dict[str, str] = Field(default_factory=dict)


def write_record(record: BaseModel, path: Path) -> None:
    write_text(path, record.model_dump_json(indent=2) + "\n")


def read_study(folder: Path) -> StudyRecord:
    return StudyRecord.model_validate_json((folder / "study.json").read_bytes())


def read_fit(folder: Path) -> FitRecord:
    return FitRecord.model_validate(read_json(folder, "fit.json"))


def read_problem(folder: Path) -> Problem:
    """What a finished fit was fitted to."""
    return Problem.model_validate(read_json(folder, "problem.json"))
