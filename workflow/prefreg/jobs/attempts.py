"""Runs a script's work, and records a failure so that the verdict and the report are still built.

Snakemake starts no job whose input is missing. So a failed output is left as an empty file, with
its reason beside it, until the run's end removes it and sets the exit status.
"""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from prefreg.atomic import write_text
from prefreg.errors import AccidentError, PrefregError
from prefreg.failures import failure_of, forget_failure, record_failure
from prefreg.jobs.folder import record_outputs
from prefreg.jobs.messages import log_error
from prefreg.jobs.process import CLOSED_BY, STARTED_BY, ending_with_the_run
from prefreg.jobs.stamps import done_mark

_LOG = "PREFREG_LOG"


@contextmanager
def job(snakemake: Any, despite_failures: bool = False) -> Iterator[None]:
    """Surrounds a script's work. If an input failed, so do the outputs, for the same reason."""
    stamp, log = Path(snakemake.input.stamp), Path(snakemake.log[0])
    outputs = list(map(Path, snakemake.output))
    record_outputs(stamp, [*outputs, log])
    os.environ[_LOG] = str(log.absolute())
    with log.open("wb") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    for output in outputs:
        forget_failure(output)
    sources = stamp.read_text()
    done_mark(stamp).unlink(missing_ok=True)
    if reason := _first_failure(map(Path, snakemake.input)):
        write_text(stamp, "an input failed")  # so that the next run repeats this job, and that one
        if not despite_failures:
            _give_up(outputs, reason)
            sys.exit()
    with attempt(outputs), ending_with_the_run():
        yield
    write_text(done_mark(stamp), sources)


@contextmanager
def attempt(outputs: Iterable[Path]) -> Iterator[None]:
    """Surrounds the making of some of a job's outputs. An error costs only those."""
    try:
        yield
    except Exception as error:
        reason = log_error(error, os.environ[_LOG])
        closer = os.environ.get(CLOSED_BY)
        # With no closer, this workflow is another's module. A cluster retries with more memory.
        accident = isinstance(error, AccidentError | MemoryError)
        if not closer or (accident and closer != os.environ[STARTED_BY]):
            sys.exit(1)
        _give_up(outputs, reason)


def require(inputs: Iterable[Path]) -> None:
    if reason := _first_failure(inputs):
        raise PrefregError(reason)


def _first_failure(files: Iterable[Path]) -> str | None:
    return next(filter(None, map(failure_of, files)), None)


def _give_up(outputs: Iterable[Path], reason: str) -> None:
    for output in outputs:
        if not output.exists():
            record_failure(output, reason)
            output.touch()
