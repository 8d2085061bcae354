"""From the authors' raw files to analysis data, as section 9.6 of the chapter cleans them.

A row that passes the chapter's filters but lacks a value would stop its code. Here it stays in
the analysis data with an empty cell, and each study that needs the value drops and counts it.
"""

import zlib
from collections.abc import Callable
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import ParseError
from zipfile import BadZipFile

import pandas as pd
import pyreadstat

from prefreg.atomic import file_hash, write_text
from prefreg.chapter.cleaners.common import Cleaned
from prefreg.chapter.cleaners.competition import clean_extensive, clean_intensive
from prefreg.chapter.cleaners.cooperation import clean_cooperation
from prefreg.chapter.cleaners.trust import clean_trust
from prefreg.chapter.provenance import Provenance
from prefreg.chapter.sources import RawFile
from prefreg.errors import InputError
from prefreg.reporting.csv_files import write_csv

_UNREADABLE = (
    OSError,
    BadZipFile,
    zlib.error,
    ParseError,
    pd.errors.ParserError,
    pd.errors.EmptyDataError,
    pyreadstat.ReadstatError,
    pyreadstat.PyreadstatError,
)
_CLEANERS: dict[str, Callable[[Path], Cleaned]] = {
    "competition": clean_extensive,
    "competition_intensive": clean_intensive,
    "cooperation": partial(clean_cooperation, coded=False),
    "cooperation_coded": partial(clean_cooperation, coded=True),
    "trust": clean_trust,
}


def clean(data_set: str, path: Path) -> Cleaned:
    """One data set's analysis data, from its raw file."""
    try:
        cleaned = _CLEANERS[data_set](path)
    except _UNREADABLE as error:
        cause = str(error).strip()
        raise InputError(f"{path} cannot be read as a {path.suffix} file: {cause}") from error
    if cleaned.data.empty:
        step = next(step for step, _, remaining in cleaned.flow if not remaining)
        raise InputError(f"{path} has no rows left at the step '{step}'.")
    return cleaned


def write_cleaned(data_set: str, raw: RawFile, folder: Path) -> None:
    """Writes <data set>.csv, <data set>.flow.csv and <data set>.json."""
    cleaned = clean(data_set, raw.path)
    for name, ours in cleaned.covariates.items():
        if cleaned.data[ours].nunique() < 2:
            raise InputError(
                f"{raw.path}, column {name}: it reads the same for everyone in the sample, so the "
                "data say nothing about its effect."
            )
    flow = pd.DataFrame(cleaned.flow, columns=["step", "dropped", "remaining"])
    provenance = Provenance(
        origin=raw.origin,
        file=raw.path.name,
        sha256=file_hash(raw.path),
        counts=cleaned.counts,
        text_columns=cleaned.text_columns,
        notes=cleaned.notes,
    )
    write_csv(cleaned.data, folder / f"{data_set}.csv", raw.simulated)
    write_csv(flow, folder / f"{data_set}.flow.csv", raw.simulated)
    write_text(folder / f"{data_set}.json", provenance.model_dump_json(indent=1) + "\n")
