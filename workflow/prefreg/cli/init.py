"""`prefreg init`: draft a study file from a data file."""

import argparse
import shlex
from pathlib import Path

from prefreg.errors import InputError

_READING = {
    "sheet": "the workbook's sheet",
    "table": "the z-Tree table, if not subjects",
    "range": "the cells to read, header first, as in A2:M106",
    "header_row": "the row of the column names, from 1",
    "encoding": "a text file's encoding",
    "delimiter": "what separates a text file's columns",
    "decimal": "the decimal mark",
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """The command's arguments."""
    parser.add_argument(
        "data", type=Path, nargs="+", metavar="DATAFILE", help="the data; several are stacked"
    )
    parser.add_argument(
        "--out", type=Path, metavar="FILE", help="the study file (default: DATAFILE's name, here)"
    )
    for key, meaning in _READING.items():
        parser.add_argument(_option(key), help=meaning)
    parser.add_argument("--missing", nargs="+", metavar="VALUE", help="values that mean missing")


def run(arguments: argparse.Namespace) -> int:
    """Write the draft and say what is left to do."""
    from prefreg.draft.study_file import write_draft
    from prefreg.study.load import study_from

    keys = {key: getattr(arguments, key) for key in (*_READING, "missing")}
    path = arguments.out or Path(f"{arguments.data[0].stem}.yaml")
    try:
        # Through a study, so that a wrong option gets the message that a wrong key would.
        keys["path"] = arguments.data if arguments.data[1:] else arguments.data[0]
        source = study_from({"data": keys, "formula": "y ~ 1", "family": "linear"}).data
        assert source is not None
        text = write_draft(source, path)
    except InputError as error:
        raise InputError(_in_terms_of_options(str(error))) from None
    print(f"Wrote {path}.")
    for number, line in enumerate(text.splitlines(), 1):
        if "# FILL IN:" in line or "# CHECK:" in line:
            print(f"  line {number}: {' '.join(line.split())}")
    print(f"Then run: prefreg check {shlex.quote(str(path))}")
    return 0


def _option(key: str) -> str:
    return f"--{key.replace('_', '-')}"


def _in_terms_of_options(message: str) -> str:
    """There is no study file yet in which to set a key."""
    for key in _READING:
        for written in (f"`{key}`", f"The study: data.{key}"):
            message = message.replace(written, _option(key))
    return message.replace(" under `data`", "")
