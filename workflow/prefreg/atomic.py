"""Write a result so that it is either whole or absent, and identify a file by its bytes."""

import hashlib
import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Give a hidden file beside `path` to write, which becomes `path` only if all goes well."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # Unique, since a killed run's orphan may still be writing. Writers go by the suffix.
    partial = path.with_name(f".partial-{uuid.uuid4().hex[:12]}{path.suffix}")
    try:
        yield partial
        with partial.open("rb+") as file:
            os.fsync(file.fileno())  # a network disk may report being full only now
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def write_bytes(path: Path, content: bytes | memoryview) -> None:
    with atomic_path(path) as partial:
        partial.write_bytes(content)


def write_text(path: Path, text: str) -> None:
    write_bytes(path, text.encode())


def remove_partial_files(folder: Path) -> None:
    """Those that killed writers left."""
    for partial in folder.glob(f".partial-{'[0-9a-f]' * 12}*"):
        partial.unlink()


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
