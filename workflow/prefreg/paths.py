"""Where the project's own files and the user's cache are."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
# A wheel carries the checkout's Snakefile, rules, Stan programs and studies in `_project`.
ROOT = _PACKAGE / "_project" if (_PACKAGE / "_project").is_dir() else _PACKAGE.parents[1]


def cache_dir() -> Path:
    """The folder for environments and compiled programs."""
    if chosen := os.environ.get("PREFREG_CACHE"):
        return Path(chosen).absolute()
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "prefreg"
