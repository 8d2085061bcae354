"""Why a result could not be made, kept beside its place so that the report can say so."""

from pathlib import Path

from prefreg.atomic import write_text


def failure_of(result: Path) -> str | None:
    """The reason, in words for users, if this file could not be made. It is then empty or gone."""
    note = _note(result)
    return note.read_text("utf-8") if note.exists() else None


def record_failure(result: Path, reason: str) -> None:
    write_text(_note(result), reason)


def forget_failure(result: Path) -> None:
    _note(result).unlink(missing_ok=True)


def failed_results(folder: Path) -> list[Path]:
    """The files directly in this folder that could not be made."""
    return [note.with_name(note.stem[1:]) for note in sorted(folder.glob(".*.not-made"))]


def _note(result: Path) -> Path:
    return result.with_name(f".{result.name}.not-made")
