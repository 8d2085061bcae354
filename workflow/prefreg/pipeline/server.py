"""Imports each step's libraries once for the whole run, and forks a worker for each local job.

Importing takes longer than most steps do. `python -m prefreg.pipeline.server FD STEP...` listens
on that descriptor, loads the steps while it is idle, and ends when its standard input closes.
"""

import gc
import os
import select
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from contextlib import suppress
from importlib import import_module
from pathlib import Path

from prefreg.pipeline.launch import SERVER, THREAD_LIMITS
from prefreg.pipeline.worker import load_step, read_request, work

# Only a process with one thread can fork safely, and pyarrow would start a second.
_NO_ALLOCATOR_THREAD = {"JE_ARROW_MALLOC_CONF": "background_thread:false"}


def start_server(steps: list[str]) -> subprocess.Popen[bytes] | None:
    """Start a server for this process's jobs. Without one, each job imports for itself."""
    folder = Path(tempfile.mkdtemp(prefix="prefreg-"))  # only this user can enter it
    address = str(folder / "server")
    with socket.socket(socket.AF_UNIX) as listener:
        try:
            listener.bind(address)
        except OSError:  # the path is too long for a socket, or the file system has none
            folder.rmdir()
            return None
        listener.listen(socket.SOMAXCONN)
        os.environ[SERVER] = address
        return subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, str(listener.fileno()), *steps],
            stdin=subprocess.PIPE,
            pass_fds=[listener.fileno()],
            env=os.environ | THREAD_LIMITS | _NO_ALLOCATOR_THREAD | {"TMPDIR": str(folder)},
            start_new_session=True,
        )


def _serve(listener: socket.socket, steps: list[str]) -> None:
    signal.signal(signal.SIGCHLD, _reap)
    while sys.stdin not in (ready := select.select([sys.stdin, listener], [], [], _wait(steps))[0]):
        # A step that cannot be loaded fails again in its worker, which has a log to say so in.
        with suppress(Exception):
            if ready:
                _fork_worker(listener)
            else:
                _preload(steps.pop(0))


def _wait(steps: list[str]) -> float | None:
    return 0.05 if steps else None


def _fork_worker(listener: socket.socket) -> None:
    with listener.accept()[0] as line:
        request = read_request(line)
        with suppress(Exception):
            _preload(request.order().step)
        if os.fork() == 0:
            listener.close()
            signal.signal(signal.SIGCHLD, signal.SIG_DFL)
            gc.enable()
            work(line, request)


def _preload(step: str) -> None:
    for library in getattr(load_step(step), "PRELOAD", ()):
        import_module(library)
    gc.freeze()  # or each worker's collector would visit, and so copy, every imported object


def _reap(*_: object) -> None:
    with suppress(ChildProcessError):
        while os.waitpid(-1, os.WNOHANG)[0]:
            pass


if __name__ == "__main__":
    gc.disable()
    _listener = socket.socket(fileno=int(sys.argv[1]))
    try:
        _serve(_listener, sys.argv[2:])
    finally:
        shutil.rmtree(Path(_listener.getsockname()).parent, ignore_errors=True)
    os._exit(0)
