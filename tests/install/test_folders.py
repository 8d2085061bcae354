import os
import subprocess
import sys

import pytest

from prefreg.install.folders import build_once, folder_for, is_built, plain_cache, suits_make
from prefreg.paths import ROOT

# Builds a folder through a child process, which waits for a line on standard input.
BUILDER = """
import subprocess, sys
from pathlib import Path
from prefreg.install.folders import build_once

folder, name = Path(sys.argv[1]), sys.argv[2]
script = 'echo building; read line; echo "$1" >> "$0"/builders'
build_once(folder, lambda _: subprocess.run(["sh", "-c", script, folder, name], close_fds=False))
"""


def start_builder(folder, name):
    return subprocess.Popen(
        [sys.executable, "-c", BUILDER, folder, name],
        env=os.environ | {"PYTHONPATH": str(ROOT / "workflow")},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )


@pytest.mark.parametrize(("killed", "builders"), [(False, "first\n"), (True, "second\n")])
def test_a_second_run_waits_and_builds_only_if_the_first_was_killed(tmp_path, killed, builders):
    folder = tmp_path / "env"
    with start_builder(folder, "first") as first:
        assert first.stdout.readline() == "building\n"
        if killed:
            first.kill()  # its child lives on, and has yet to write
            first.wait()
        with start_builder(folder, "second") as second:
            assert "waiting for another run" in second.stdout.readline()
            assert not is_built(folder)
            first.stdin.close()
            second.communicate()
    assert is_built(folder)
    assert (folder / "builders").read_text() == builders


def test_a_failed_build_is_started_afresh_and_a_finished_one_is_kept(tmp_path):
    folder = tmp_path / "env"

    def fill_the_disk(scratch):
        (folder / "half").touch()
        raise OSError("No space left on device")

    with pytest.raises(OSError, match="No space"):
        build_once(folder, fill_the_disk)
    build_once(folder, lambda scratch: (folder / "whole").touch())
    build_once(folder, fill_the_disk)
    assert [path.name for path in folder.glob("[!.]*")] == ["whole"]


def test_a_cache_with_a_space_gets_a_name_that_make_can_take(tmp_path, monkeypatch):
    cache = tmp_path / "Zoë's cache"
    monkeypatch.setenv("PREFREG_CACHE", str(cache))
    link = plain_cache()
    assert suits_make(link) and not suits_make(cache)
    link.unlink()  # as the system's cleaner may
    assert plain_cache() == link
    assert link.samefile(cache)
    link.unlink()


def test_other_pins_or_a_moved_cache_name_another_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("PREFREG_CACHE", str(tmp_path / "here"))
    name = folder_for("env", "1.0").name
    assert folder_for("env", "1.0").name == name != folder_for("env", "1.1").name
    monkeypatch.setenv("PREFREG_CACHE", str(tmp_path / "there"))
    assert folder_for("env", "1.0").name != name
