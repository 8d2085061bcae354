"""A run from start to end: what the Snakefile's handlers do."""

import atexit
import logging
import os
import shutil
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import chdir
from pathlib import Path

from prefreg.errors import InputError
from prefreg.failures import failure_of
from prefreg.install.folders import plain_cache
from prefreg.install.toolchain import ensure_cmdstan
from prefreg.jobs import folder
from prefreg.jobs.messages import DISK_FULL, as_one_message, listed
from prefreg.jobs.process import CLOSED_BY, signal_descendants
from prefreg.jobs.progress import Progress
from prefreg.paths import cache_dir


class Run:
    """Holds the results folder from now until the process ends."""

    def __init__(self, results: Path, logger: logging.Logger, closing: Callable[[], str]) -> None:
        """`closing` words the last message."""
        self._results, self._closing = results.absolute(), closing
        self._working_directory = Path.cwd()
        self._lock = folder.lock(results)
        self._progress = Progress(logger)
        self._stopped = False
        folder.remove_failed_outputs(results)  # if the last run was killed
        atexit.register(self._close_without_jobs)

    def start(self, on_cluster: bool) -> None:
        if on_cluster:
            with as_one_message():
                _prepare_for_nodes()
        folder.clear_last_run(self._results)
        os.environ[CLOSED_BY] = str(os.getpid())
        self._progress.take_over()
        for number in (signal.SIGINT, signal.SIGTERM):  # on SIGTERM Snakemake would wait for jobs
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)

    def close(self, snakemake_log: str | None = None) -> None:
        """Print the closing message. Snakemake's log is given if it saw a job fail."""
        self._progress.clear()
        for thread in threading.enumerate():
            if isinstance(thread, threading.Timer):  # a scheduler's would delay the exit a second
                thread.cancel()
        failed = folder.remove_failed_outputs(self._results)
        if self._stopped:
            sys.exit("Stopped. Run the same command again to finish.")
        self._print_closing()
        errors = self._failures(failed)
        if snakemake_log is not None:
            errors.append(f"Error: {self._unexplained(snakemake_log)}")
        if errors:
            sys.exit("\n" + "\n\n".join(errors))

    def _stop(self, *_: object) -> None:
        self._stopped = True
        signal_descendants(signal.SIGTERM)
        raise KeyboardInterrupt

    def _close_without_jobs(self) -> None:
        """Snakemake calls no handler when there is nothing to do."""
        if self._progress.executing and not self._progress.total:
            self._print_closing()

    def _print_closing(self) -> None:
        with chdir(self._working_directory):  # Snakemake has left it by the time the process ends
            if message := self._closing():
                print(f"\n{message}", flush=True)

    def _failures(self, failed: list[Path]) -> list[str]:
        """One message for each distinct reason. A failed `verify` is a verdict, and comes last."""
        lost: dict[str | None, dict[str, None]] = {}
        for file in failed:
            name = file.parent.name if file.parents[1].name == "fits" else file.name.split(".")[0]
            if file.name == "measurement.json" and file.with_name("fit.json").exists():
                name = f"the measurement checks of {name}"
            lost.setdefault(failure_of(file), {})[name] = None
        verdicts = [reason for reason, names in lost.items() if list(names) == ["verified"]]
        return [
            f"Error: {reason}\nThis affects {listed(list(names))}."
            for reason, names in lost.items()
            if reason not in verdicts
        ] + list(filter(None, verdicts))

    def _unexplained(self, snakemake_log: str) -> str:
        if shutil.disk_usage(self._results).free < 2**20:
            return DISK_FULL
        logs = dict.fromkeys([*self._progress.failed_logs, snakemake_log])
        return (
            "A job ended early, perhaps for lack of memory or time, and the results are "
            f"unfinished. Run the same command again. See {', '.join(logs)}."
        )


def _prepare_for_nodes() -> None:
    if plain_cache() != cache_dir():
        raise InputError(
            f"The cache {cache_dir()} is reached through a link that only this machine has. Set "
            "PREFREG_CACHE to a shared folder with only letters, digits and ._+- in its path."
        )
    ensure_cmdstan()  # nodes may have no network
