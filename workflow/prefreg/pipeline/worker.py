"""Runs one step in a process group of its own, and signs its receipt."""

import inspect
import os
import resource
import shutil
import signal
import socket
import sys
import tempfile
import threading
import time
import traceback
from contextlib import suppress
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import NoReturn

from pydantic import BaseModel, validate_call

from prefreg.errors import InputError
from prefreg.pipeline.code import file_hash
from prefreg.pipeline.messages import explain, log_error
from prefreg.pipeline.receipts import PROVISIONAL, Receipt, receipt_path


class Request(BaseModel):
    """What a launcher asks for."""

    results: Path
    log: Path
    threads: int

    def order(self) -> Receipt:
        return Receipt.read(receipt_path(self.results, os.path.relpath(self.log, self.results)))


def read_request(line: socket.socket) -> Request:
    with line.makefile("rb") as stream:
        return Request.model_validate_json(stream.readline())


def load_step(name: str) -> ModuleType:
    return import_module(f"prefreg.steps.{name}")


def work(line: socket.socket, request: Request) -> NoReturn:
    """Tell the launcher this process's id, run the step, and tell it the exit status."""
    os.setsid()
    scratch = None
    try:
        line.sendall(b"%d " % os.getpid())
        with request.log.open("wb") as log:
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        scratch = tempfile.tempdir = os.environ["TMPDIR"] = tempfile.mkdtemp(prefix="prefreg-")
        threading.Thread(target=_end_with_launcher, args=(line, scratch), daemon=True).start()
        receipt = _carry_out(request)
        sys.stdout.flush()
        receipt.save(request.results)
        shutil.rmtree(scratch, ignore_errors=True)
        line.sendall(b"1" if receipt.error else b"0")
    except ConnectionError:
        pass  # the run was stopped
    except Exception as error:
        print(explain(error) or traceback.format_exc(), file=sys.stderr)
    finally:
        _end(scratch)


def _end_with_launcher(line: socket.socket, scratch: str) -> None:
    with suppress(OSError):
        line.recv(1)
    _end(scratch)


def _end(scratch: str | None) -> NoReturn:
    if scratch:
        shutil.rmtree(scratch, ignore_errors=True)
    os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _carry_out(request: Request) -> Receipt:
    receipt = request.order()
    receipt.error = None
    try:
        receipt.provisional = _call_step(receipt, request) == PROVISIONAL
        for path, digest in receipt.sources.items():
            if file_hash(Path(path)) != digest:
                raise InputError(f"{path} changed while it was being read. Run again.")
        receipt.hashes = {name: file_hash(request.results / name) for name in receipt.outputs}
    except Exception as error:
        receipt.error = log_error(error, str(request.log.absolute()))
    usage = [resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)]
    receipt.cpu_s = sum(used.ru_utime + used.ru_stime for used in usage)
    megabyte = 2**20 if sys.platform == "darwin" else 2**10
    receipt.peak_mb = sum(used.ru_maxrss for used in usage) / megabyte
    receipt.finished = time.time_ns()
    return receipt


def _call_step(order: Receipt, request: Request) -> str | None:
    """A step's `run` takes by name what it wants, converted to the types that it states."""
    run = load_step(order.step).run
    offered = order.arguments | {
        "results": request.results,
        "threads": request.threads,
        "fingerprint": order.fingerprint,
    }
    wanted = inspect.signature(run).parameters
    return validate_call(run)(**{name: value for name, value in offered.items() if name in wanted})
