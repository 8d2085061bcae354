"""CmdStan and its C++ compiler: the user's own if they will do, or else the pinned ones."""

import os
import re
import shutil
from pathlib import Path

from prefreg.install import conda
from prefreg.install.folders import build_once, digest, suits_make


def ensure_cmdstan(compiling: bool = True) -> None:
    """Set `os.environ` so that CmdStanPy finds CmdStan, installing it if need be."""
    if found := _found_cmdstan(compiling):
        os.environ["CMDSTAN"] = str(found[1])
    else:
        use_pinned_cmdstan()


def use_pinned_cmdstan() -> None:
    prefix = conda.prefix_for("cmdstan")
    build_once(prefix, lambda scratch: conda.install("cmdstan", prefix, scratch))
    # Activation adds to these, and another environment's flags would change the compiled program.
    for flags in ("CFLAGS", "CXXFLAGS", "CPPFLAGS", "LDFLAGS"):
        os.environ.pop(flags, None)
    conda.activate(prefix)


def toolchain_key(compiling: bool = True) -> str:
    """Names the CmdStan that `ensure_cmdstan` settles on, without installing it."""
    pinned = (_pinned_release(), conda.prefix_for("cmdstan") / "bin" / "cmdstan")
    return digest(*map(str, _found_cmdstan(compiling) or pinned))


def _found_cmdstan(compiling: bool) -> "tuple[tuple[int, ...], Path] | None":
    """The release and folder of a CmdStan that will do, where CmdStanPy looks."""
    compiler = (os.environ.get("CXX") or "c++").split()[0]
    if compiling and not (shutil.which("make") and shutil.which(compiler)):
        return None
    if chosen := os.environ.get("CMDSTAN"):
        folders = [Path(chosen).absolute()]
    else:
        folders = list((Path.home() / ".cmdstan").glob("cmdstan-*"))
    built = [
        (_release(folder), folder)
        for folder in folders
        if suits_make(folder) and os.access(folder / "bin" / "stanc", os.X_OK)
    ]
    # The programs are tested with no release older than the pinned one.
    return max((found for found in built if found[0] >= _pinned_release()), default=None)


def _pinned_release() -> tuple[int, ...]:
    return tuple(map(int, conda.pinned_version("cmdstan").split(".")))


def _release(cmdstan: Path) -> tuple[int, ...]:
    makefile = cmdstan / "makefile"
    text = makefile.read_text() if makefile.is_file() else ""
    stated = re.search(r"^CMDSTAN_VERSION := (\d+)\.(\d+)\.(\d+)", text, re.MULTILINE)
    return tuple(map(int, stated.groups())) if stated else ()
