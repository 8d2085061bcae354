"""Runs the Snakemake workflow in this process, showing only its progress and closing message."""

import atexit
import gc
import io
import json
import os
import sys
import tempfile
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Mapping, Sequence
from contextlib import redirect_stderr
from pathlib import Path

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
    """The exit status. The workflow prints its own closing message."""
    from prefreg.chapter.sources import locate
    from prefreg.jobs.settings import read_settings
    from prefreg.jobs.studies import load_studies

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
    os.environ["SLURM_CONF"] = os.devnull  # or SLURM's plugin would query a cluster
    gc.set_threshold(200_000)  # collecting garbage would take a quarter of the imports' time
    atexit.register(gc.freeze)
    from snakemake.cli import main

    sys.argv[1:] = argv  # the Snakefile looks there for `verify`
    try:
        with redirect_stderr(io.StringIO()) as said:
            main()
    except SystemExit as end:
        if isinstance(end.code, str):  # the workflow's own message
            raise
        if end.code:
            raise PrefregError(f"The workflow could not run.\n{said.getvalue().strip()}") from None
    return 0


def _cores(text: str) -> str:
    if text != "all" and not (text.isdecimal() and int(text)):
        raise ArgumentTypeError("give a number from 1, or `all`")
    return text
