"""prefreg run: fit a user's own studies."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prefreg.cli.workflow import add_workflow_arguments, run_workflow


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("studies", nargs="+", type=Path, metavar="STUDY.yaml", help="study files")
    add_workflow_arguments(parser)


def run(arguments: Namespace) -> int:
    return run_workflow(arguments, {"studies": [str(s.absolute()) for s in arguments.studies]})
