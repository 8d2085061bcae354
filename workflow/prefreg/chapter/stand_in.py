"""Simulated raw files in the authors' layouts, with the rows that cleaning must drop."""

import io
import re
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
import pandas as pd
from numpy.random import Generator
from openpyxl import Workbook

from prefreg.atomic import write_bytes, write_text
from prefreg.chapter.cleaners import trust
from prefreg.chapter.cleaners.cooperation import COVARIATES
from prefreg.chapter.printed import read_printed
from prefreg.chapter.sources import DATA_SETS, MARKER
from prefreg.chapter.stand_in_people import MATCHES, simulate
from prefreg.reporting.csv_files import STAMP_COLUMN
from prefreg.reporting.records import SIMULATED

SEED = 9
_COMPETITORS = {"competition": 88, "competition_intensive": 66}  # the chapter prints no counts
_SHEET_PEOPLE, _PILOTS, _ROUNDS_EACH = 104, 8, 135  # they fill the ranges that the chapter reads
_RESPONDENTS, _OTHER_GENDER = 1154, 3  # assumed: the chapter prints neither
_FILE_DATE = datetime(2020, 1, 1)  # fixed, so that the bytes are the same on every run


def write_stand_in(data_set: str, path: Path, size: int | None = None) -> None:
    """Write a data set's raw file, from which cleaning keeps `size` people.

    The default is near the real file's size. The workbook's range holds at most 96.
    """
    rng = np.random.default_rng([SEED, list(DATA_SETS).index(data_set)])
    if data_set in _COMPETITORS:
        content = _csv(data_set, size or _COMPETITORS[data_set], rng)
    else:
        content = _survey(size, rng) if data_set == "trust" else _workbook(size, rng)
    # Marked, the folder cannot pass for real data if it is given as the raw folder.
    layout = Path(DATA_SETS[data_set].path).parts
    if path.parts[-len(layout) :] == layout:
        write_text(path.parents[len(layout) - 1] / MARKER, "These files are simulated.\n")
    write_bytes(path, content)


def _printed_count(exhibit: str, term: str) -> int:
    return int(read_printed()["count"][exhibit, term])


def _csv(data_set: str, size: int, rng: Generator) -> bytes:
    people = simulate(data_set, size + size // 3, rng)
    answers = people["task_h"].astype("Int64").where(rng.permutation(len(people)) < size)
    if data_set == "competition":
        columns = {"Scheme": np.where(people["entered"], "T", "PR"), "Task H": answers}
    else:
        columns = {"Bpts": people["points"].astype(int), "Task H (risk)": answers}
    gender = np.where(people["female"], "F", "M")
    frame = pd.DataFrame({"ID": people["id"], "Gender": gender, **columns, STAMP_COLUMN: SIMULATED})
    return frame.to_csv(index=False, lineterminator="\n").encode()


def _workbook(size: int | None, rng: Generator) -> bytes:
    size = size or _printed_count("sample_cooperation", "participants")
    if size > _SHEET_PEOPLE - _PILOTS:
        raise ValueError(
            "The workbook's range is too small for that: use stand_in_people.simulate."
        )
    matches = simulate("cooperation", _SHEET_PEOPLE, rng).rename(columns={"id": "Subject"})
    people = matches.drop_duplicates("Subject").reset_index(drop=True)
    names = {"N_risky": "n_risky", "N_patient": "n_patient"} | COVARIATES
    tasks = pd.DataFrame({name: people[ours] for name, ours in names.items()}, dtype=object)
    # The absent have "." in every column, which sets off erratum 7 as Table 9.2 suggests it was.
    tasks.loc[rng.permutation(people.index[_PILOTS:])[size:]] = "."
    tasks.insert(0, "SubjectID", people["Subject"])
    tasks.insert(1, "Cohort", ["Pilot" if i < _PILOTS else i // 16 + 1 for i in people.index])

    lengths = 1 + rng.multinomial(_ROUNDS_EACH - MATCHES, np.full(MATCHES, 1 / MATCHES))
    rounds = matches.loc[matches.index.repeat(np.tile(lengths, _SHEET_PEOPLE))]
    rounds = rounds.assign(Round=rounds.groupby(level=0).cumcount() + 1)
    rounds = rounds.rename(columns={"match": "Match", "cooperated": "Action"})
    rounds = rounds[["Subject", "Match", "Round", "Action"]]

    book = Workbook(write_only=True)
    # The chapter reads the sheet RMB and never uses it.
    for title, frame in (("Elicitation Tasks", tasks), ("RMB", rounds.head()), ("RPD", rounds)):
        sheet = book.create_sheet(title)
        for row in ([SIMULATED], list(frame), *frame.itertuples(index=False, name=None)):
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return _undated(saved)


def _undated(workbook: io.BytesIO) -> bytes:
    with ZipFile(workbook) as old, ZipFile(result := io.BytesIO(), "w") as new:
        for name in old.namelist():
            part = old.read(name)
            if name == "docProps/core.xml":
                part = re.sub(rb"[\d-]+T[\d:]+", _FILE_DATE.isoformat().encode(), part)
            new.writestr(ZipInfo(name), part, ZIP_DEFLATED)
    return result.getvalue()


def _survey(size: int | None, rng: Generator) -> bytes:
    dropped = {
        name: _OTHER_GENDER
        if name == "genre"
        else _printed_count("sample_trust", f"dropped: {name} is {value}")
        for name, value in trust.EXCLUSIONS.items()
    }
    total = size + sum(dropped.values()) if size else _RESPONDENTS
    people = simulate("trust", total, rng)
    people["age"] = trust.SURVEY_YEAR - people["age"]
    survey = pd.DataFrame({name: people[ours] for name, ours in trust.COLUMNS.items()}, dtype=float)
    survey = survey.assign(charge_moins_quatorze=0.0, departement="75", region="ILE-DE-FRANCE")
    places = np.split(rng.permutation(total), np.cumsum(list(dropped.values())))
    for (name, value), rows in zip(trust.EXCLUSIONS.items(), places, strict=False):
        survey.loc[rows, name] = float(value) if survey[name].dtype == float else value
    labels = {"genre": {0: "Femme", 1: "Homme", 2: "Autre"}}
    options = {"data_label": SIMULATED, "time_stamp": _FILE_DATE, "value_labels": labels}
    survey.to_stata(saved := io.BytesIO(), write_index=False, version=118, **options)
    return saved.getvalue()
