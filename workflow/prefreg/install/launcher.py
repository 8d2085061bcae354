"""What `./run` does: build the pinned environment if it is missing, then run a command in it."""

import os
import signal
import subprocess
import sys
import sysconfig
from importlib.util import find_spec
from pathlib import Path

from prefreg.errors import PrefregError
from prefreg.install import conda
from prefreg.install.folders import PINS, build_once, folder_for, is_built, say
from prefreg.install.toolchain import use_pinned_cmdstan
from prefreg.paths import ROOT, cache_dir

USAGE = """\
./run                  build everything: snakemake --cores all
./run -OPTION ...      the same with Snakemake's options: ./run --config results_dir=DIR
./run test [ARG ...]   run the tests, passing any arguments to pytest
./run COMMAND ...      run any command in the environment: ./run prefreg --help

The first call installs the pinned environment in the cache (PREFREG_CACHE moves it):"""

# The environment holds no copy of prefreg: each checkout supplies its own through PYTHONPATH.
_PREFREG_COMMAND = """\
#!{python}
import sys

from prefreg.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
"""


def main(arguments: list[str]) -> int:
    if arguments in (["-h"], ["--help"]):
        print(USAGE, cache_dir())
        return 0
    try:
        _enter_environment()
    except KeyboardInterrupt:
        say("set-up was interrupted; run the same command again to finish it")
        return 128 + signal.SIGINT
    except PrefregError as error:
        say(str(error))
        return 1
    except OSError as error:
        say(f"set-up failed: {error}. PREFREG_CACHE chooses another folder for the environment.")
        return 1
    command = _command(arguments)
    # Python ignores SIGPIPE, and the command would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(command[0], command)
    except OSError as error:
        say(f"cannot run {command[0]}: {error.strerror}. See ./run --help.")
        return 127


def _command(arguments: list[str]) -> list[str]:
    if not arguments or arguments[0].startswith("-"):
        return ["snakemake", "--snakefile", str(ROOT / "Snakefile"), "--cores", "all", *arguments]
    if arguments[0] == "test":
        os.chdir(ROOT)
        return ["pytest", *arguments[1:]]
    return arguments


def _enter_environment() -> None:
    requirements = (PINS / "requirements.txt").read_text()
    python = conda.prefix_for("python", requirements, _PREFREG_COMMAND)
    if not (is_built(python) and is_built(conda.prefix_for("cmdstan"))):
        say("setting up the environment; this happens once and takes a few minutes")
        installers = _installers()
        sys.path.insert(0, str(installers))
        build_once(python, lambda scratch: _install_python(python, installers, scratch))
    use_pinned_cmdstan()
    conda.activate(python)
    os.environ["PYTHONPATH"] = str(ROOT / "workflow")
    os.environ["PYTHONNOUSERSITE"] = "1"
    os.environ["PREFREG_CACHE"] = str(cache_dir())  # a relative one would move with each job
    for name in ("PYTHONHOME", "VIRTUAL_ENV"):
        os.environ.pop(name, None)


def _installers() -> Path:
    """The folder of rattler and uv, which the user's own Python fetches."""
    pins = PINS / "installers.txt"
    interpreter = f"{sysconfig.get_platform()} {sysconfig.get_python_version()}"
    folder = folder_for("installers", pins.read_text(), interpreter)

    def fetch(scratch: Path) -> None:
        say("fetching the installers")
        python = Path(sys.executable)
        if not find_spec("pip"):
            if not find_spec("ensurepip"):
                raise PrefregError(
                    f"{python} has no pip. On Debian or Ubuntu: install python3-pip."
                )
            _call([python, "-m", "venv", scratch])
            python = scratch / "bin" / "python"
        options = ["--quiet", "--no-cache-dir", "--no-user", "--disable-pip-version-check"]
        wanted = ["--require-hashes", "--only-binary", ":all:", "--requirement", str(pins)]
        _call([python, "-m", "pip", "install", *options, "--target", folder, *wanted])

    build_once(folder, fetch)
    return folder


def _install_python(prefix: Path, installers: Path, scratch: Path) -> None:
    conda.install("python", prefix, scratch)
    say("installing the Python libraries")
    python = prefix / "bin" / "python"
    options = ["--python", str(python), "--cache-dir", str(scratch / "uv"), "--compile-bytecode"]
    wanted = ["--require-hashes", "--requirement", "requirements.txt"]
    _call([installers / "bin" / "uv", "--directory", PINS, "pip", "install", *options, *wanted])
    # uv has compiled site-packages, but the standard library comes mostly as source.
    standard_library = next(prefix.glob("lib/python3*/os.py")).parent
    _call([python, "-I", "-m", "compileall", "-q", "-j0", "-x", "site-packages", standard_library])
    command = prefix / "bin" / "prefreg"
    command.write_text(_PREFREG_COMMAND.format(python=python))
    command.chmod(0o755)


def _call(command: list) -> None:
    settings = {"PIP_REQUIRE_VIRTUALENV": "0", "PIP_ROOT_USER_ACTION": "ignore"}
    # Open descriptors carry the folder's lock to the installer.
    if subprocess.call(command, env=os.environ | settings, stdout=sys.stderr, close_fds=False):
        raise PrefregError(
            "Set-up stopped at the error above. Check the network and the free disk space, "
            "then run the same command again."
        )
