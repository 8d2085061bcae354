"""What every rule runs: `launch.py RESULTS LOG THREADS` has a worker carry out the job's order.

The worker is forked from the run's server if there is one, and otherwise from this process. It
lives only while this process holds their socket open, and this process only while Snakemake runs,
so no signal leaves a step or a chain behind. To start quickly, it imports little.
"""

import json
import os
import select
import signal
import socket
import sys
from contextlib import suppress

SERVER = "PREFREG_SERVER"
THREAD_LIMITS = dict.fromkeys(
    ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1"
)


def main(results: str, log: str, threads: str) -> int:
    """The step's exit status."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    snakemake = os.getppid()
    line = _connect()
    request = {"results": results, "log": log, "threads": int(threads)}
    replies = b""
    with suppress(ConnectionError):
        line.sendall(json.dumps(request).encode() + b"\n")
        while os.getppid() == snakemake:
            if select.select([line], [], [], 0.1)[0]:
                if not (reply := line.recv(64)):
                    break
                replies += reply
    match replies.split():
        case [_, status]:
            return int(status)
        case [worker]:  # killed, perhaps for its memory: its chains go too
            with suppress(OSError):
                os.killpg(int(worker), signal.SIGKILL)
    return 1


def _connect() -> socket.socket:
    line = socket.socket(socket.AF_UNIX)
    with suppress(KeyError, OSError):
        line.connect(os.environ[SERVER])
        return line
    line, workers_end = socket.socketpair()
    if os.fork() == 0:
        line.close()
        # BLAS sums in another order on more threads, and numbers must not depend on --cores.
        os.environ.update(THREAD_LIMITS)
        from prefreg.pipeline.worker import read_request, work

        work(workers_end, read_request(workers_end))
    workers_end.close()
    return line


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
