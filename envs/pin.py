"""Rewrite the pins from environment.yml and pyproject.toml: `./run python envs/pin.py`.

Python libraries keep their pinned versions where they can. Arguments go to `uv pip compile`,
so `--upgrade` or `--upgrade-package NAME` moves them.
"""

import asyncio
import subprocess
import sys

import rattler

from prefreg.install import conda
from prefreg.install.folders import PINS
from prefreg.paths import ROOT

OLDEST_LAUNCHER = "3.9"


def pin_conda_builds() -> None:
    specs = [f"{name} =={conda.pinned_version(name)}" for name in ("python", "cmdstan")]
    records = asyncio.run(
        rattler.solve([conda.CHANNEL], specs, virtual_packages=rattler.VirtualPackage.detect())
    )
    lines = [
        f"{each.name.normalized} =={each.version} {each.build}[sha256={each.sha256.hex()}]\n"
        for each in records
    ]
    conda.builds_file().write_text("".join(sorted(lines)))


def pin_libraries(output: str, python: str, *sources: str) -> None:
    options = ["--quiet", "--universal", "--generate-hashes", "--no-header", "--no-annotate"]
    target = ["--python-version", python, "--output-file", str(PINS / output)]
    command = ["uv", "pip", "compile", *options, *target, *sources, *sys.argv[1:]]
    subprocess.run(command, cwd=ROOT, check=True)


if __name__ == "__main__":
    pin_conda_builds()
    pin_libraries(
        "requirements.txt", conda.pinned_version("python"), "pyproject.toml", "--group", "dev"
    )
    pin_libraries("installers.txt", OLDEST_LAUNCHER, "--group", "installers")
