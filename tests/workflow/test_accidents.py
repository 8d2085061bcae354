import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import psutil
import pytest

from prefreg.paths import ROOT

SUMMARY = "fits/entry/summary.csv"
ENDLESS = ("--ess", "1000000", "--max-draws", "4000000")


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def family_once_running(run, word):
    """Every process of a run, once a program with this word in its command is among them."""
    assert run.poll() is None, run.communicate()
    family = psutil.Process(run.pid).children(recursive=True)
    for process in family:
        with suppress(psutil.Error):
            if word in " ".join(process.cmdline()):
                return family
    return None


@contextmanager
def caught(run, word, wait_for):
    family = []
    try:
        family += wait_for(lambda: family_once_running(run, word))
        yield run, family
    finally:
        run.kill()
        for process in filter(alive, family):
            process.kill()
        run.communicate()


@pytest.fixture
def endless(lab, wait_for):
    """A run in the middle of a very long fit, and its other processes."""
    run = lab.start("run", "entry.yaml", "--out", "out", *ENDLESS, start_new_session=True)
    with caught(run, "method=sample", wait_for) as running:
        yield running


@pytest.mark.parametrize(
    ("send", "number"),
    [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)],
    ids=["ctrl-c", "sigterm", "kill-9"],
)
def test_a_signal_stops_every_chain_and_the_same_command_finishes(
    fitted, lab, endless, wait_for, send, number
):
    run, family = endless
    send(run.pid, number)
    wait_for(lambda: not any(map(alive, family)), seconds=20)
    stderr = run.communicate()[1]
    assert run.returncode != 0
    assert "Traceback" not in stderr

    assert lab.run("entry.yaml").returncode == 0
    assert (lab.out / SUMMARY).read_bytes() == (fitted[0].out / SUMMARY).read_bytes()


@pytest.mark.slow
def test_after_a_killed_compiler_two_runs_share_the_empty_cache(fitted, lab, wait_for):
    env = {"PREFREG_CACHE": str(lab.path.parent / "cache")}
    first = lab.start("run", "entry.yaml", "--out", "first", env=env)
    with caught(first, "joint.hpp", wait_for) as (run, family):
        run.kill()
        wait_for(lambda: not any(map(alive, family)), seconds=10)

    runs = {out: lab.start("run", "entry.yaml", "--out", out, env=env) for out in ("first", "next")}
    for out, run in runs.items():
        stderr = run.communicate()[1]
        assert run.returncode == 0, stderr
        assert (lab.path / out / SUMMARY).read_bytes() == (fitted[0].out / SUMMARY).read_bytes()


def test_a_killed_chain_leaves_a_report_and_the_next_run_tries_again(lab, wait_for):
    def kill_the_chains():
        run = lab.start("run", "entry.yaml", "--out", "out", *ENDLESS)
        with caught(run, "method=sample", wait_for):
            while run.poll() is None:
                with suppress(psutil.Error):
                    for process in psutil.Process(run.pid).children(recursive=True):
                        if "method=sample" in process.cmdline():
                            process.kill()
                time.sleep(0.01)
            return run.returncode, run.communicate()[1]

    for _ in range(2):
        status, stderr = kill_the_chains()
        assert status == 1
        assert stderr.count("says nothing about the model") == 1
        assert "says nothing about the model" in (lab.out / "report.html").read_text()
        assert not (lab.out / SUMMARY).exists()


def test_a_second_run_into_the_same_folder_is_told_to_wait(lab, endless):
    second = lab.run("entry.yaml")
    assert second.returncode == 1
    assert "Another run is writing" in second.stderr
    assert endless[0].poll() is None


def test_a_write_that_fails_halfway_leaves_no_result(fitted, lab):
    draws = lab.out / "fits/entry/posterior.nc"
    half = (lab.out / "report.html").stat().st_size // 2
    (lab.out / "report.html").unlink()
    made = draws.stat().st_ino
    run = lab.run(
        "entry.yaml", preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (half, half))
    )
    assert run.returncode == 1
    assert "File too large" in run.stderr
    assert not [*lab.out.glob("report.html"), *lab.out.glob(".partial*")]

    assert lab.run("entry.yaml").returncode == 0
    assert (lab.out / "report.html").read_bytes() == (fitted[0].out / "report.html").read_bytes()
    assert draws.stat().st_ino == made


def test_a_file_that_we_did_not_make_is_never_overwritten(lab):
    theirs = lab.path / "paper/report.html"
    theirs.parent.mkdir()
    theirs.write_text("my own")
    run = lab.prefreg("run", "entry.yaml", "--out", "paper")
    assert run.returncode == 1
    assert str(theirs) in run.stderr
    assert theirs.read_text() == "my own"


def test_a_file_put_there_after_an_interrupted_run_is_not_ours(lab, wait_for):
    run = lab.start("run", "entry.yaml", "--out", "paper", *ENDLESS)
    with caught(run, "method=sample", wait_for):
        pass
    (lab.path / "paper/report.html").write_text("my own")
    assert lab.prefreg("run", "entry.yaml", "--out", "paper").returncode == 1
    assert (lab.path / "paper/report.html").read_text() == "my own"


def test_a_folder_of_the_first_release_is_ours(lab):
    for hidden in (".stamps", ".snakemake"):
        shutil.rmtree(lab.out / hidden)
    assert lab.run("entry.yaml").returncode == 1
    (lab.out / ".prefreg").mkdir()
    run = lab.run("entry.yaml")
    assert run.returncode == 0
    assert "fitting entry" in run.stderr


def test_a_new_presentation_refits_nothing_and_keeps_the_users_files(lab):
    kept = [lab.out / "tables/mine.csv", lab.out / "fits/entry/remarks.txt"]
    for path in kept:
        path.write_text("my own")
    shown = "labels: {r: Caution}\ncontrasts: {Twice: 2 * mfx:r}\ntable: {below: interval}"
    run = lab.run(lab.study("entry", f"title: A new caption\n{shown}"))
    assert run.returncode == 0
    assert "fitting" not in run.stderr
    table = (lab.out / "tables/estimates_entry.tex").read_text()
    assert all(text in table for text in ["A new caption", "Caution", "Twice", "credible"])
    assert "Twice" in (lab.out / "fits/entry/summary.csv").read_text()
    assert [path.read_text() for path in kept] == ["my own"] * 2


def test_a_read_only_working_directory(lab):
    command = [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "--cores", "1"]
    if os.geteuid() == 0:
        if not shutil.which("setpriv"):
            pytest.skip("root may write anywhere, and setpriv is not here to forbid it")
        command = ["setpriv", "--bounding-set", "-dac_override", *command]
    elsewhere = lab.path.parent / "elsewhere"
    settings = ["--config", "studies=entry.yaml", f"results_dir={elsewhere}"]
    lab.path.chmod(0o555)
    target = elsewhere / "fits/entry/study.json"
    run = subprocess.run([*command, target, *settings], cwd=lab.path, capture_output=True)
    lab.path.chmod(0o755)
    assert run.returncode == 0, run.stderr
    assert target.exists()
    assert not (lab.path / ".snakemake").exists()
