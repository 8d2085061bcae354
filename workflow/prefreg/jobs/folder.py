"""A results folder: one run at a time, and nobody else's files overwritten."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from filelock import FileLock, Timeout

from prefreg.atomic import remove_partial_files, write_text
from prefreg.errors import InputError
from prefreg.failures import failed_results, forget_failure

STAMPS = ".stamps"
_FIRST_RELEASE = ".prefreg"  # marks a folder that version 0.1.0 made
_FOLDERS = ("cleaned", "stand_in", "fits", "tables", "figures", "calibration", "plan")


def refuse_strangers(results: Path, outputs: Iterable[Path]) -> None:
    """Refuse a file that has an output's name, unless one of our jobs began it."""
    if (results / _FIRST_RELEASE).is_dir():
        return
    ours = {name for record in (results / STAMPS).rglob("*.made") for name in _names(record)}
    for output in outputs:
        if os.path.lexists(output) and os.path.relpath(output, results) not in ours:
            raise InputError(
                f"{output.absolute()} would be overwritten, and prefreg has no record of "
                "making it. Move it away, or choose another results folder."
            )


def record_outputs(stamp: Path, outputs: Iterable[Path]) -> None:
    """Note beside a job's stamp which files it is about to make."""
    results = next(folder.parent for folder in stamp.parents if folder.name == STAMPS)
    record = stamp.with_suffix(".made")
    names = {os.path.relpath(output, results) for output in outputs}
    write_text(record, json.dumps(sorted(names.union(_names(record)))))


def lock(results: Path) -> FileLock:
    """Unlike Snakemake's own lock, this one ends with its process and needs no --unlock."""
    held = FileLock(results.absolute() / STAMPS / "lock", is_singleton=True)
    try:
        held.acquire(timeout=0)
    except Timeout:
        raise InputError(
            f"Another run is writing to {results.absolute()}. "
            "Wait for it to end, or choose another results folder."
        ) from None
    return held


def remove_failed_outputs(results: Path) -> list[Path]:
    """Remove the empty files that stood for failed outputs, so that the next run tries again."""
    failed = [file for folder in _folders(results) for file in failed_results(folder)]
    for file in failed:
        if file.exists() and not file.stat().st_size:
            file.unlink()
    return failed


def clear_last_run(results: Path) -> None:
    for folder in _folders(results):
        remove_partial_files(folder)
        for file in failed_results(folder):
            forget_failure(file)


def _folders(results: Path) -> list[Path]:
    return [results, *(folder for name in _FOLDERS for folder, _, _ in (results / name).walk())]


def _names(record: Path) -> list[str]:
    return json.loads(record.read_bytes()) if record.exists() else []
