import os
import shutil
import subprocess

import pytest

from prefreg.paths import ROOT


@pytest.fixture
def checkout(tmp_path):
    """A copy of the files that git would keep, at an awkward path."""
    copy = tmp_path / "my clône"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    found = subprocess.run(listing, cwd=ROOT, capture_output=True, text=True)
    if found.returncode:
        pytest.skip("this is not a git checkout")
    for name in found.stdout.split("\0"):
        if (ROOT / name).is_file():
            (copy / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, copy / name)
    return copy


@pytest.fixture
def newcomer(tmp_path):
    """The environment variables of someone with an empty home folder and no CmdStan."""
    home = tmp_path / "Zoë Müller"
    home.mkdir()
    network = ("PIP_", "UV_", "SSL_", "HTTP", "NO_PROXY")
    kept = {name: value for name, value in os.environ.items() if name.upper().startswith(network)}
    yield kept | {
        "HOME": str(home),
        "PATH": os.defpath,
        "LANG": "C.UTF-8",
        "SLURM_CONF": os.devnull,
    }
    shutil.rmtree(home)  # gigabytes, which pytest would keep
