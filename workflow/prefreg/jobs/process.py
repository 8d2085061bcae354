"""A job's process, which takes its chains with it when the run is interrupted or killed."""

import os
import shlex
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil

from prefreg.install.folders import plain_name

# The Snakefile sets these to the process id of the Snakemake that starts a job, and of the one
# that will report failures at the end. On a cluster the two differ.
STARTED_BY = "PREFREG_STARTED_BY"
CLOSED_BY = "PREFREG_CLOSED_BY"
# BLAS sums in another order on more threads, and numbers must not depend on --cores.
THREAD_LIMITS = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def prepare_for_scripts() -> None:
    """Called by every Snakemake process that reads the Snakefile."""
    os.environ[STARTED_BY] = str(os.getpid())
    os.environ["PREFREG_PATH"] = str(Path(__file__).parents[2])
    # Snakemake hands the interpreter's path to a shell without quoting it.
    python = Path(sys.executable)
    if shlex.quote(sys.executable) != sys.executable:
        sys.executable = str(plain_name(python.parents[1]).joinpath(*python.parts[-2:]))


@contextmanager
def ending_with_the_run() -> Iterator[None]:
    scratch = tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="prefreg-")

    def abandon(*_: object) -> None:
        signal_descendants(signal.SIGKILL)
        shutil.rmtree(scratch, ignore_errors=True)
        os._exit(1)

    def watch() -> None:
        with suppress(psutil.NoSuchProcess):
            snakemake = psutil.Process(int(os.environ[STARTED_BY]))
            while snakemake.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.1)
        abandon()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, abandon)
    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def signal_descendants(number: signal.Signals) -> None:
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            process.send_signal(number)
