"""prefreg replicate: the chapter's results, from an installed package."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prefreg.cli.workflow import add_workflow_arguments, run_workflow


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--raw",
        type=Path,
        metavar="DIR",
        help="folder of the authors' raw files (default: a checkout's data/raw, or else stand-ins)",
    )
    parser.add_argument(
        "--sensitivity", action="store_true", help="also fit the errata one at a time"
    )
    parser.add_argument(
        "--verify", action="store_true", help="fail unless every printed number agrees"
    )
    add_workflow_arguments(parser)


def run(arguments: Namespace) -> int:
    config = {"raw_dir": str(arguments.raw.absolute())} if arguments.raw else {}
    more = [target for target in ("sensitivity", "verify") if getattr(arguments, target)]
    return run_workflow(arguments, config, ["all", *more])
