"""Folders in the user's cache that are built once, whatever interrupts or races the build.

`./run` imports this package before any environment exists, so all of it keeps to Python 3.9
and the standard library.
"""

import fcntl
import hashlib
import os
import re
import shutil
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from prefreg.errors import PrefregError
from prefreg.paths import ROOT, cache_dir

PINS = ROOT / "envs"
_FINISHED = ".finished"


def say(message: str) -> None:
    print(f"prefreg: {message}", file=sys.stderr, flush=True)


def digest(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogateescape")).hexdigest()[:12]


def suits_make(path: Path) -> bool:
    """Whether make and the compiler's scripts, which quote nothing, can take this path."""
    return re.fullmatch(r"[\w./+-]+", str(path)) is not None


def plain_folder() -> Path:
    """This user's folder on this machine, for when make cannot take the cache's path."""
    # Installed files record this name, so it cannot follow TMPDIR.
    folder = Path(f"/var/tmp/prefreg-{os.getuid()}")
    folder.mkdir(mode=0o700, exist_ok=True)
    if folder.lstat().st_uid != os.getuid():
        raise PrefregError(
            f"The compiler cannot work under {cache_dir()}, and {folder} belongs to another user. "
            "Set PREFREG_CACHE to a folder with no spaces in its path."
        )
    return folder


def plain_name(folder: Path) -> Path:
    """The folder under a name that needs no quoting: its own, or that of a link to it."""
    if suits_make(folder):
        return folder
    folder.mkdir(parents=True, exist_ok=True)
    link = plain_folder() / digest(str(folder))
    with suppress(FileExistsError):
        link.symlink_to(folder)
    return link


def plain_cache() -> Path:
    return plain_name(cache_dir())


def folder_for(name: str, *pins: str) -> Path:
    """Where the thing that these pins describe is kept."""
    cache = plain_cache()
    # An environment holds its own path, so a cache that was moved must not count as built.
    return cache / "envs" / f"{name}-{digest(str(cache), *pins)}"


def is_built(folder: Path) -> bool:
    return (folder / _FINISHED).exists()


def build_once(folder: Path, build: Callable[[Path], None]) -> None:
    """Call `build(scratch)` to fill `folder`, unless some run has already finished doing so."""
    if is_built(folder):
        return
    folder.parent.mkdir(parents=True, exist_ok=True)
    with folder.with_suffix(".lock").open("w") as lock:
        # An installer that outlives a killed run inherits the lock, and so holds off the next.
        os.set_inheritable(lock.fileno(), True)
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            say(f"waiting for another run to set up {folder}")
            fcntl.flock(lock, fcntl.LOCK_EX)
        if is_built(folder):
            return
        scratch = folder.with_suffix(".scratch")
        for unfinished in (folder, scratch):
            with suppress(FileNotFoundError):
                shutil.rmtree(unfinished)
            unfinished.mkdir()
        try:
            build(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)
        (folder / _FINISHED).touch()
