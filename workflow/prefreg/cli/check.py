"""prefreg check: what a study would fit, with nothing compiled, sampled or written."""

from argparse import ArgumentParser, Namespace
from pathlib import Path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("studies", nargs="+", type=Path, metavar="STUDY.yaml", help="study files")


def run(arguments: Namespace) -> int:
    from prefreg.jobs.settings import read_settings
    from prefreg.jobs.studies import load_studies

    studies = load_studies(arguments.studies, read_settings({}))

    from prefreg.cli.overview import overview  # slow, so a wrong key is refused first

    print("\n\n\n".join(map(overview, studies.values())))
    return 0
