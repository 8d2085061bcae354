"""One line for each of the longer jobs, in place of Snakemake's dozen for every job."""

import logging
import shutil
import sys

_SCREEN = sys.__stderr__ or sys.stderr  # the prefreg command captures what Snakemake itself says
# By a rule's name. A rule's own `message` would hide its files from a dry run.
_ACTIVITIES = {
    "stand_in": "simulating a stand-in for",
    "clean": "cleaning",
    "intervals": "reading the data of",
    "compile": "preparing the Stan program (about a minute, the first time on a machine)",
    "sample": "fitting",
    "sample_variant": "fitting",
    "calibrate": "calibrating",
    "trials": "simulating and fitting task",
    "report": "writing the report",
    "own_report": "writing the report",
}


class Progress:
    """Reads Snakemake's log records, whose fields are those that its logger plugins get."""

    def __init__(self, logger: logging.Logger) -> None:
        self.executing = False  # as against --lint, --report and the like
        self.total = self.begun = 0
        self.failed_logs: list[str] = []
        self._running = False
        self._logger = logger
        logger.addFilter(self._read)

    def take_over(self) -> None:
        """From now on only Snakemake's log file gets its details, unless it is --verbose."""
        self._running = True
        if not self._logger.isEnabledFor(logging.DEBUG):
            for handler in self._logger.handlers:
                if not isinstance(handler, logging.FileHandler):
                    handler.addFilter(lambda record: record.levelno == logging.WARNING)

    def clear(self) -> None:
        if _SCREEN.isatty():
            _show("")

    def _read(self, record: logging.LogRecord) -> bool:
        details = vars(record)
        match details.get("event"):
            case "workflow_started":
                self.executing = True
            case "run_info":
                self.total = details["stats"]["total"]
            case "job_info" if self._running:
                self.begun += 1
                if activity := _ACTIVITIES.get(details["rule_name"]):
                    subject = list(details["wildcards"].values())[:1]
                    _show(" ".join([f"[{self.begun}/{self.total}]", activity, *subject]))
            case "job_error":
                self.failed_logs += details["log"]
            case "error" if not self._running:
                self.executing = False
        return True


def _show(line: str) -> None:
    """A terminal has one line, which is rewritten."""
    if _SCREEN.isatty():
        _SCREEN.write(f"\r\x1b[K{line[: shutil.get_terminal_size().columns - 1]}")
    else:
        _SCREEN.write(f"{line}\n")
    _SCREEN.flush()
