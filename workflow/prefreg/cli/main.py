"""The command's entry point. Each subcommand imports what is slow only when it runs."""

import argparse
import signal
import sys

from prefreg import __version__
from prefreg.cli import check, init, plan, replicate, run
from prefreg.jobs.messages import as_one_message

_COMMANDS = {
    "init": (init, "draft a study file from a data file"),
    "check": (check, "show a study's sample, intervals and priors, without fitting it"),
    "run": (run, "fit your studies, and write their tables and report"),
    "plan": (plan, "compare tasks and sample sizes by simulation, before collecting data"),
    "replicate": (replicate, "rebuild and audit the chapter's tables and figures"),
}


def main(argv: list[str] | None = None) -> int:
    """Run a subcommand, and return the exit status."""
    parser = argparse.ArgumentParser(
        prog="prefreg",
        description="Bayesian regression on preferences that an experiment measures as intervals.",
    )
    parser.add_argument("--version", action="version", version=f"prefreg {__version__}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, purpose) in _COMMANDS.items():
        command = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        module.add_arguments(command)
        command.set_defaults(command=module.run)
    arguments = parser.parse_args((sys.argv[1:] if argv is None else argv) or ["--help"])
    try:
        with as_one_message():
            return arguments.command(arguments)
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:  # as in `prefreg check study.yaml | head`
        return 128 + signal.SIGPIPE
