"""prefreg plan: compare tasks and sample sizes before collecting data."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from prefreg.cli.workflow import add_workflow_arguments, run_workflow


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("plan", type=Path, metavar="PLAN.yaml", help="a plan file")
    parser.add_argument(
        "--replications", type=int, metavar="N", help="in place of the plan file's own"
    )
    add_workflow_arguments(parser)


def run(arguments: Namespace) -> int:
    from prefreg.simulation.plan_file import load_plan

    load_plan(arguments.plan)  # a wrong key is refused before the output folder is made
    config = {"plan": str(arguments.plan.absolute()), "replications": arguments.replications}
    return run_workflow(arguments, config)
