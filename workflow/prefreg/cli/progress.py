"""Shows which job Snakemake has reached."""

import logging
import shutil
from typing import TextIO

_ACTIVITIES = {
    "stand_in": "simulating a stand-in for",
    "clean": "cleaning",
    "intervals": "reading the data of",
    "compile": "preparing the Stan program (about a minute, the first time on a machine)",
    "sample": "fitting",
    "measurement": "checking the measurement of",
    "calibrate": "calibrating",
    "trials": "simulating and fitting task",
    "report": "writing the report",
    "own_report": "writing the report",
}


class Progress:
    """One line that is rewritten on a terminal; elsewhere, a line for each of the longer jobs."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream
        self._total = 0
        self.started = 0

    def filter(self, record: logging.LogRecord) -> bool:
        """Read Snakemake's log. It removes handlers that are not its own, but leaves filters."""
        details = vars(record)
        if details.get("event") == "run_info":
            self._total = details["stats"]["total"]
        elif details.get("event") == "job_info":
            self.started += 1
            if activity := _ACTIVITIES.get(details["rule_name"]):
                subject = list(dict(details["wildcards"].items()).values())[:1]
                self._show(" ".join([f"[{self.started}/{self._total}]", activity, *subject]))
        return True

    def clear(self) -> None:
        if self._stream.isatty():
            self._show("")

    def _show(self, line: str) -> None:
        if self._stream.isatty():
            self._stream.write(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}")
        else:
            self._stream.write(f"{line}\n")
        self._stream.flush()
