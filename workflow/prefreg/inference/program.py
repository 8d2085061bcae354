"""Compiles the Stan program, once for each machine."""

import hashlib
import os
import shutil
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from prefreg.install.folders import build_once, is_built, plain_cache, plain_folder, suits_make
from prefreg.install.toolchain import ensure_cmdstan, toolchain_key
from prefreg.paths import ROOT

SOURCES = ROOT / "stan"
NAME = "joint"
HEADER = "without_gradient.hpp"
# CmdStan's own STAN_NO_RANGE_CHECKS option would rebuild its main program as well.
FLAGS = "-DSTAN_NO_RANGE_CHECKS -fno-math-errno"


def program_key() -> str:
    """Changes with the Stan sources, the compiler's options and the toolchain."""
    return _folder(_must_compile()).name


def executable() -> Path:
    """The compiled program, built first if the cache does not have it."""
    compiling = _must_compile()
    ensure_cmdstan(compiling)  # even if it is built, since it links to CmdStan's libraries
    # Otherwise glibc returns the heap to the system after every gradient, at a third of the time.
    os.environ.setdefault("MALLOC_TOP_PAD_", str(2**28))
    program = _folder(compiling) / NAME
    build_once(program.parent, partial(_compile, program))
    return program


def _must_compile() -> bool:
    """If not, a CmdStan will do that has no compiler beside it, as on a compute node."""
    return not is_built(_folder(compiling=False))


def _folder(compiling: bool) -> Path:
    digest = hashlib.sha256(f"{FLAGS} {toolchain_key(compiling)}".encode())
    for source in _sources():
        digest.update(source.as_posix().encode() + (SOURCES / source).read_bytes())
    return plain_cache() / "programs" / digest.hexdigest()[:16]


def _sources() -> list[Path]:
    found = [*SOURCES.rglob("*.stan"), *SOURCES.rglob("*.hpp")]
    return sorted(path.relative_to(SOURCES) for path in found)


def _compile(program: Path, scratch: Path) -> None:
    from cmdstanpy import compile_stan_file  # slow, and the Snakefile imports this module

    # CmdStanPy resolves links, so make sees the cache's real path.
    parent = scratch if suits_make(scratch.resolve()) else plain_folder()
    with TemporaryDirectory(dir=parent.resolve()) as name:
        # A copy, since the checkout may be read-only or have a path that make cannot take.
        copy = Path(name)
        for source in _sources():
            (copy / source).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(SOURCES / source, copy / source)
        # Setting this variable replaces the line by which CmdStan includes the header.
        options = {"CXXFLAGS_PROGRAM": f"{FLAGS} -include {copy / HEADER}"}
        built = compile_stan_file(
            copy / f"{NAME}.stan", cpp_options=options, user_header=copy / HEADER
        )
        shutil.move(built, program)
