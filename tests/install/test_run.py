import os
import re
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from prefreg.install import conda
from prefreg.install.folders import is_built
from prefreg.paths import ROOT

in_pinned_environment = pytest.mark.skipif(
    not is_built(Path(sys.prefix)), reason="the tests were not started by ./run"
)


def run(checkout, *arguments, **options):
    command = [sys.executable, checkout / "run", *arguments]
    return subprocess.run(command, capture_output=True, text=True, **options)


def test_the_launcher_needs_only_the_standard_library():
    done = subprocess.run([sys.executable, "-I", "-S", ROOT / "run", "--help"], capture_output=True)
    assert b"./run test" in done.stdout, done.stderr


@in_pinned_environment
def test_each_checkout_runs_its_own_code_in_the_shared_environment(checkout, tmp_path):
    moved = checkout.rename(tmp_path / "moved")
    (moved / "workflow/prefreg/cli/main.py").write_text(
        "import os, sys\ndef main(): print(sys.prefix, os.getcwd(), sys.argv[1:]); return 7"
    )
    done = run(moved, "prefreg", "a b", cwd=tmp_path)
    assert (done.stdout, done.stderr) == (f"{sys.prefix} {tmp_path} ['a b']\n", "")
    assert done.returncode == 7


@in_pinned_environment
def test_a_mistyped_command_gets_one_line():
    done = run(ROOT, "tesst")
    assert done.returncode == 127
    assert re.fullmatch(r"prefreg: cannot run tesst: .*--help\.\n", done.stderr)


def test_a_cache_that_cannot_be_made_names_the_remedy(tmp_path):
    (tmp_path / "file").touch()
    done = run(ROOT, "true", env=os.environ | {"PREFREG_CACHE": str(tmp_path / "file")})
    assert done.returncode == 1
    assert "PREFREG_CACHE" in done.stderr and "Traceback" not in done.stderr


@pytest.mark.slow
def test_set_up_survives_interruptions_and_a_race(checkout, newcomer):
    def start(*arguments):
        return subprocess.Popen(
            [sys.executable, checkout / "run", *arguments],
            env=newcomer,
            stderr=subprocess.STDOUT,
            stdout=subprocess.PIPE,
            text=True,
            start_new_session=True,
        )

    for stage, send, sent in [
        ("fetching the installers", os.killpg, signal.SIGTERM),
        ("MB) from", os.killpg, signal.SIGINT),
        ("Resolved", os.kill, signal.SIGKILL),  # uv lives on
        ("installing cmdstan", os.killpg, signal.SIGKILL),
    ]:
        with start("true") as stopped:
            assert any(stage in line for line in stopped.stdout)
            send(stopped.pid, sent)
            assert "Traceback" not in stopped.stdout.read()
        assert stopped.returncode != 0

    probe = "import cmdstanpy, pandas; print('found', cmdstanpy.cmdstan_version())"
    racers = [start("python", "-c", probe) for _ in range(2)]
    said = "".join(racer.communicate()[0] for racer in racers)
    release = tuple(map(int, conda.pinned_version("cmdstan").split(".")[:2]))
    assert said.count(f"found {release}") == 2
    assert said.count("installing cmdstan") == 1
    assert run(checkout, "true", env=newcomer, check=True).stderr == ""


@pytest.mark.slow
def test_a_package_with_another_hash_is_refused(checkout, newcomer):
    builds = checkout / "envs" / conda.builds_file().name
    builds.write_text(
        re.sub(r"(?m)^(python .*sha256=)\w+", rf"\g<1>{'0' * 64}", builds.read_text())
    )
    done = run(checkout, "true", env=newcomer)
    assert done.returncode == 1
    assert "Could not install python" in done.stderr
