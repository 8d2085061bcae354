"""Has Snakemake rerun jobs by their content, and sees a run safely from its start to its end.

This is the only module that reaches into Snakemake's own objects.
"""

import atexit
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from subprocess import Popen
from typing import Any

import psutil
from filelock import FileLock, Timeout

from prefreg.errors import InputError
from prefreg.install.toolchain import ensure_cmdstan
from prefreg.pipeline import launch
from prefreg.pipeline.closing import correct_benchmark, failures
from prefreg.pipeline.messages import as_one_message
from prefreg.pipeline.orders import write_orders
from prefreg.pipeline.receipts import FOLDER, Ledger, Receipt
from prefreg.pipeline.server import start_server


class Supervisor:
    """Looks after every job whose shell command is `command`."""

    def __init__(
        self, workflow: Any, results: Path, prefork: bool, closing: Callable[[list[Path]], str]
    ) -> None:
        """`closing` words the run's last message, given the outputs that are up to date."""
        self._workflow, self._results, self._closing = workflow, results.absolute(), closing
        deployed = bool(workflow.deployment_settings.deployment_method)
        self._prefork = prefork and sys.platform == "linux" and not deployed
        self._lock = FileLock(self._results / FOLDER / "lock")
        self._logs = Path(".snakemake", "log").absolute()
        self._orders: dict[Any, Receipt] = {}
        self._due: list[Any] = []
        self._server: Popen[bytes] | None = None
        self._notes: list[str] = []
        self._stopped = False

        os.environ.pop(launch.SERVER, None)  # a cluster's job must run where it was sent
        path = [str(Path(__file__).parents[2]), *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
        os.environ["PYTHONPATH"] = os.pathsep.join(dict.fromkeys(filter(None, path)))
        os.environ["PREFREG_PYTHON"] = "python" if deployed else sys.executable
        os.environ["PREFREG_RESULTS"] = str(self._results)
        self.command = (
            'exec "$PREFREG_PYTHON" -P -m prefreg.pipeline.launch '
            '"$PREFREG_RESULTS" {log:q} {threads}'
        )
        if workflow.is_main_process:
            # Snakemake has no hook between building its graph of jobs and acting on it.
            self._build_graph, workflow._build_dag = workflow._build_dag, self._plan

    def start(self) -> None:
        """For `onstart`: by then Snakemake has set a handler that lets SIGTERM wait for jobs."""
        for number in (signal.SIGINT, signal.SIGTERM):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, self._stop)

    def _plan(self) -> None:
        workflow = self._workflow
        running = workflow.executor_plugin and not (workflow.dryrun or workflow.touch)
        with as_one_message():
            if running:
                self._take_lock()
            ledger = Ledger(self._results)
            self._force_outdated(ledger.audit())
            if running:
                self._open(ledger)

    def _take_lock(self) -> None:
        """Unlike Snakemake's own lock, this one ends with its process."""
        try:
            self._lock.acquire(timeout=0)
        except Timeout:
            raise InputError(
                f"Another run is writing to {self._results}. "
                "Wait for it to end, or choose another results folder."
            ) from None

    def _force_outdated(self, intact: dict[str, str]) -> None:
        self._build_graph()
        dag = self._workflow.dag
        jobs = [job for level in dag.toposorted() for job in level]
        jobs = [job for job in jobs if job.rule.shellcmd == self.command]
        self._orders = write_orders(jobs, self._results)
        for job, order in self._orders.items():
            if intact.get(order.log) != order.fingerprint:
                dag.forcefiles.update(job.output)
        self._workflow.async_run(dag.update_needrun())
        self._due = [job for job in jobs if dag.needrun(job)]

    def _open(self, ledger: Ledger) -> None:
        workflow = self._workflow
        for path in ledger.open_orders([self._orders[job] for job in self._due]):
            self._notes.append(f"An output had been changed since it was made. It is now {path}")
        workflow.iocache.clear()  # it remembers the files that have just gone
        local = [job for job in self._due if workflow.local_exec or job.is_local]
        if workflow.local_exec:
            # This limit spares a cluster's queue, and its timer would hold up our exit.
            workflow.scheduling_settings.max_jobs_per_timespan = None
        elif len(local) < len(self._due):
            ensure_cmdstan()  # compute nodes may have no network
        if local and self._prefork:
            self._server = start_server(list(dict.fromkeys(job.rule.name for job in local)))
        atexit.register(self._finish)  # so that the closing message comes last

    def _stop(self, *_: object) -> None:
        self._stopped = True
        for child in psutil.Process().children():
            with suppress(psutil.Error):
                if not (self._server and child.pid == self._server.pid):
                    child.terminate()
        raise KeyboardInterrupt

    def _finish(self) -> None:
        if self._server:
            self._server.communicate()
        for note in self._notes:
            print(note, file=sys.stderr)
        if self._stopped:
            print("Stopped. Run the same command again to finish.", file=sys.stderr)
            return
        ledger = Ledger(self._results)
        receipts = {job: ledger.receipts.get(old.log, old) for job, old in self._orders.items()}
        ran = [receipts[job] for job in self._due]
        with suppress(OSError):  # a full disk is reported below
            ledger.release_unstarted()
            for receipt in ran:
                correct_benchmark(self._results, receipt)
        done = [self._results / name for receipt in receipts.values() for name in receipt.hashes]
        if message := self._closing(done):
            print(f"\n{message}", flush=True)
        for failure in failures(self._results, ran, self._logs):
            print(f"\nError: {failure}", file=sys.stderr)
