"""Runs the Snakemake workflow in this process, with our progress in place of its own output."""

import io
import json
import logging
import os
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

from prefreg.cli.progress import Progress
from prefreg.errors import InputError, PrefregError
from prefreg.paths import ROOT, cache_dir

_SAMPLING = {
    "ess": "bulk ESS that every reported quantity must reach",
    "seed": "seed of every random number",
    "chains": "number of chains",
    "max_draws": "most draws that one attempt may keep",
}


def add_workflow_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        type=Path,
        default=Path("results"),
        metavar="DIR",
        help="folder for the results (default: results)",
    )
    parser.add_argument("--cores", type=_cores, default="all", metavar="N", help="default: all")
    sampling = parser.add_argument_group("sampling, in place of the study files' own")
    for key, meaning in _SAMPLING.items():
        sampling.add_argument(f"--{key.replace('_', '-')}", type=int, metavar="N", help=meaning)


def run_workflow(
    arguments: Namespace, config: Mapping[str, object], targets: Sequence[str] = ("all",)
) -> int:
    """The exit status. The workflow prints its own closing message as this process ends."""
    from prefreg.chapter.sources import locate
    from prefreg.pipeline.settings import read_settings
    from prefreg.pipeline.studies import load_studies

    chosen = {key: getattr(arguments, key) for key in _SAMPLING}
    config = {**config, **chosen, "results_dir": "."}
    out = arguments.out.absolute()

    # Refuse what can be refused before the output folder is made.
    settings = read_settings(config)
    load_studies(settings.studies, settings)
    if settings.raw_dir:
        locate(settings.raw_dir, out)
    if out.exists() and not out.is_dir():
        raise InputError(f"--out must be a folder, and {out} is a file.")
    out.mkdir(parents=True, exist_ok=True)

    os.environ["PREFREG_CACHE"] = str(cache_dir())  # a relative one would move with Snakemake
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(config, file)
        file.flush()
        options = {
            "--snakefile": ROOT / "Snakefile",
            "--directory": out,
            "--configfile": file.name,
            "--profile": "none",
            "--workflow-profile": ROOT / "profiles" / "default",
            "--cores": arguments.cores,
        }
        return _snakemake([*targets, *(f"{name}={value}" for name, value in options.items())])


def _snakemake(argv: list[str]) -> int:
    from unittest.mock import patch

    # Snakemake loads every executor plugin that it finds. This run is local, and SLURM's plugin
    # would import pandas and query the cluster.
    with patch("pkgutil.iter_modules", list):
        from snakemake.cli import main

    progress = Progress(sys.stderr)
    logging.getLogger("snakemake.logging").addFilter(progress)
    status = None
    try:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()) as said:
            main(argv)
    except SystemExit as end:
        status = end.code
    progress.clear()
    if isinstance(status, str):
        raise SystemExit(status)
    if status and not progress.started:
        raise PrefregError(f"The workflow could not start.\n{said.getvalue().strip()}")
    return status or 0


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text)):
        raise ArgumentTypeError("give a number from 1, or `all`")
    return text
