"""Compiles the Stan program, once for each machine."""

import hashlib
import os
from functools import partial
from pathlib import Path

from prefreg.install.folders import build_once, plain_cache
from prefreg.install.toolchain import ensure_cmdstan, toolchain_key
from prefreg.paths import ROOT

SOURCES = ROOT / "stan"
NAME = "joint"
# CmdStan's own STAN_NO_RANGE_CHECKS option would rebuild its main program as well.
CPP_OPTIONS = {"CXXFLAGS_PROGRAM": "-DSTAN_NO_RANGE_CHECKS -fno-math-errno"}


def program_key() -> str:
    """Changes with the Stan sources, the compiler's options and the toolchain."""
    digest = hashlib.sha256(f"{CPP_OPTIONS} {toolchain_key()}".encode())
    for source in sorted(SOURCES.rglob("*.stan")):
        digest.update(source.relative_to(SOURCES).as_posix().encode() + source.read_bytes())
    return digest.hexdigest()[:16]


def executable() -> Path:
    """The compiled program, built first if the cache does not have it."""
    ensure_cmdstan()  # even if it is built, since it links to CmdStan's libraries
    # Otherwise glibc returns the heap to the system after every gradient, at a third of the time.
    os.environ.setdefault("MALLOC_TOP_PAD_", str(2**28))
    program = plain_cache() / "programs" / program_key() / NAME
    build_once(program.parent, partial(_compile, program))
    return program


def _compile(program: Path, scratch: Path) -> None:
    from cmdstanpy import compile_stan_file  # slow, and the Snakefile imports this module

    # A copy, since the checkout may be read-only or have a path that make cannot take.
    for source in SOURCES.rglob("*.stan"):
        copy = scratch / source.relative_to(SOURCES)
        copy.parent.mkdir(exist_ok=True)
        copy.write_bytes(source.read_bytes())
    built = compile_stan_file(scratch / f"{NAME}.stan", cpp_options=CPP_OPTIONS)
    Path(built).replace(program)
