"""Runs a command, and measures it with everything that it starts."""

import os
import resource
import signal
import sys
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from subprocess import STDOUT, Popen
from typing import Any

import psutil

_MEMORY_EVERY_S = 0.25


def measure(
    command: list[Any], folder: Path, env: dict[str, str], limit_s: float
) -> dict[str, Any]:
    """Status, wall and CPU seconds, and peak memory. Output goes to log.txt. Needs Linux."""
    with (folder / "log.txt").open("w") as log:
        started = time.perf_counter()
        process = Popen(
            [str(word) for word in command],
            cwd=folder,
            env=os.environ | env,
            stdout=log,
            stderr=STDOUT,
            start_new_session=True,
        )
    peak, late = 0, False
    with ThreadPoolExecutor(1) as waiter:
        ended = waiter.submit(os.wait4, process.pid, 0)
        while wait([ended], _MEMORY_EVERY_S).not_done:
            peak = max(peak, _memory(process.pid))
            if late := time.perf_counter() - started > limit_s:
                with suppress(ProcessLookupError):
                    os.killpg(process.pid, signal.SIGKILL)
    wall_s = time.perf_counter() - started
    _, status, usage = ended.result()
    process.returncode = status
    # The kernel's exact peak is that of one process, and starts from this one's own.
    if usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss:
        peak = max(peak, usage.ru_maxrss * 1024)
    if status:
        print(f"See {folder / 'log.txt'}", file=sys.stderr)
    return {
        "status": f"stopped at {limit_s:.0f} s" if late else "failed" if status else "ok",
        "wall_s": wall_s,
        "cpu_s": usage.ru_utime + usage.ru_stime,
        "peak_mb": peak / 1e6 or None,
    }


def _memory(pid: int) -> int:
    """The larger of one process's resident memory, and all of theirs with shared pages divided."""
    total = largest = 0
    with suppress(psutil.Error):  # one of them has just ended
        root = psutil.Process(pid)
        for process in [root, *root.children(recursive=True)]:
            memory = process.memory_full_info()
            total, largest = total + memory.pss, max(largest, memory.rss)
    return max(total, largest)
