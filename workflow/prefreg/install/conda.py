"""Install and activate the conda-forge packages that envs/ pins, with no need of conda."""

import json
import os
import platform
import re
import subprocess
import sys
from pathlib import Path

from prefreg.errors import PrefregError
from prefreg.install.folders import PINS, folder_for, say

CHANNEL = "conda-forge"
_ACTIVATE = """
shopt -s nullglob
for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do . "$script" >&2; done
exec "$0" -I -S -c 'import json, os; print(json.dumps(dict(os.environ)))'
"""


def pinned_version(package: str) -> str:
    listing = (PINS / "environment.yml").read_text()
    return dict(re.findall(r"- ([\w-]+)=([\d.]+)", listing))[package]


def builds_file() -> Path:
    """The list of exact builds and their hashes for this kind of machine."""
    return PINS / f"conda-{platform.system().lower()}-{platform.machine()}.txt"


def _pinned_builds() -> list[str]:
    """Empty on a platform that has no list, where only environment.yml's versions bind."""
    return builds_file().read_text().splitlines() if builds_file().exists() else []


def prefix_for(package: str, *other_pins: str) -> Path:
    """The folder of the environment that holds `package`, whether or not it is built yet."""
    machine = builds_file().name
    return folder_for(package, pinned_version(package), machine, *_pinned_builds(), *other_pins)


def install(package: str, prefix: Path, scratch: Path) -> None:
    """Put the pinned `package` and all that it needs in `prefix`."""
    import asyncio

    import rattler

    async def solve_and_link() -> None:
        records = await rattler.solve(
            [CHANNEL],
            [f"{package} =={version}"],
            constraints=_pinned_builds(),
            gateway=rattler.Gateway(cache_dir=scratch / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        megabytes = sum(record.size or 0 for record in records) / 1e6
        say(f"fetching {len(records)} packages ({megabytes:.0f} MB) from {CHANNEL}")
        await rattler.install(records, prefix, cache_dir=scratch / "packages")

    version = pinned_version(package)
    say(f"installing {package} {version} in {prefix}")
    try:
        asyncio.run(solve_and_link())
    except Exception as error:  # rattler's errors have no base class of their own
        raise PrefregError(
            f"Could not install {package} {version} from {CHANNEL}: {str(error).strip()}\n"
            "Check the network and the free disk space, then run the same command again."
        ) from error


def activate(prefix: Path) -> None:
    """Change this process's environment variables as `conda activate` would."""
    os.environ["CONDA_PREFIX"] = str(prefix)
    os.environ["PATH"] = os.pathsep.join([str(prefix / "bin"), *os.get_exec_path()])
    os.environ.update(
        json.loads(subprocess.check_output(["bash", "-c", _ACTIVATE, sys.executable]))
    )
