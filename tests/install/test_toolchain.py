import os
import shutil
from unittest import mock

import pytest

from prefreg.install import conda
from prefreg.install.folders import build_once
from prefreg.install.toolchain import ensure_cmdstan, toolchain_key

PINNED = conda.pinned_version("cmdstan")


def lay_out_cmdstan(folder, version):
    (folder / "bin").mkdir(parents=True)
    (folder / "bin" / "stanc").touch(mode=0o755)
    (folder / "makefile").write_text(f"help:\nCMDSTAN_VERSION := {version}\n")
    return folder


@pytest.fixture(autouse=True)
def new_user(tmp_path):
    """An empty home and cache, on a machine with make and a compiler."""
    tools = tmp_path / "tools"
    tools.mkdir()
    (tools / "bash").symlink_to(shutil.which("bash"))
    for tool in ("make", "c++"):
        (tools / tool).touch(mode=0o755)
    with mock.patch.dict(os.environ, {"HOME": str(tmp_path), "PATH": str(tools)}, clear=True):
        yield


@pytest.fixture
def pinned():
    """The pinned CmdStan's folder, laid out as if it had been installed."""
    prefix = conda.prefix_for("cmdstan")
    cmdstan = prefix / "bin" / "cmdstan"

    def lay_out(scratch):
        lay_out_cmdstan(cmdstan, PINNED)
        (prefix / "etc/conda/activate.d").mkdir(parents=True)
        (prefix / "etc/conda/activate.d/cmdstan.sh").write_text(f"export CMDSTAN={cmdstan}")

    build_once(prefix, lay_out)
    return cmdstan


def chosen_cmdstan():
    key = toolchain_key()
    ensure_cmdstan()
    assert toolchain_key() == key
    return os.environ["CMDSTAN"]


def test_the_newest_cmdstan_in_the_home_folder_is_used(tmp_path):
    without = toolchain_key()
    for version in (PINNED, "2.100.0", "2.9.0"):
        lay_out_cmdstan(tmp_path / ".cmdstan" / f"cmdstan-{version}", version)
    assert chosen_cmdstan() == str(tmp_path / ".cmdstan" / "cmdstan-2.100.0")
    assert toolchain_key() != without


def test_the_variable_comes_before_the_home_folder(tmp_path):
    lay_out_cmdstan(tmp_path / ".cmdstan" / "cmdstan-2.100.0", "2.100.0")
    os.environ["CMDSTAN"] = str(lay_out_cmdstan(tmp_path / "mine", PINNED))
    assert chosen_cmdstan() == str(tmp_path / "mine")


@pytest.mark.parametrize(
    ("name", "version", "missing"),
    [
        ("mine", "2.32.2", None),
        ("my own", PINNED, None),
        ("mine", PINNED, "mine/bin/stanc"),
        ("mine", PINNED, "mine/makefile"),
        ("mine", PINNED, "tools/c++"),
    ],
)
def test_an_unusable_cmdstan_gives_way_to_the_pinned_one(tmp_path, pinned, name, version, missing):
    os.environ["CMDSTAN"] = str(lay_out_cmdstan(tmp_path / name, version))
    if missing:
        (tmp_path / missing).unlink()
    assert chosen_cmdstan() == str(pinned)


def test_another_environments_flags_do_not_reach_the_pinned_compiler(pinned):
    os.environ["CXXFLAGS"] = "-march=native"
    ensure_cmdstan()
    assert "native" not in os.environ.get("CXXFLAGS", "")


def test_the_key_installs_nothing(tmp_path):
    toolchain_key()
    assert not (tmp_path / ".cache").exists()
