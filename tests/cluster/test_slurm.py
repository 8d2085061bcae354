import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from prefreg.paths import ROOT

pytestmark = pytest.mark.slurm
SCRIPT = Path(__file__).with_name("slurm.sh")
CONFIG = Path("/etc/slurm/slurm.conf")
NO_ACCOUNTING = ["--slurm-no-account", "--slurm-status-command", "squeue"]
SLURM = ["--profile", ROOT / "profiles/slurm", *NO_ACCOUNTING]


def output_of(*command):
    return subprocess.check_output(command, text=True)


@pytest.fixture(scope="module")
def cluster():
    if os.geteuid() != 0 or not shutil.which("slurmctld"):
        pytest.skip("needs root and Debian's slurmctld, slurmd, slurm-client and munge")
    if CONFIG.exists():
        pytest.skip("this machine has a SLURM configuration of its own")
    subprocess.run([SCRIPT, "start"], check=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("SLURM_CONF")
        yield
    subprocess.run([SCRIPT, "stop"], check=True)
    assert not CONFIG.is_symlink()


def build(folder, *options):
    """The bytes of every table of the default run and of the sensitivity fits."""
    folder.mkdir()
    command = ["snakemake", "all", "sensitivity", "--snakefile", ROOT / "Snakefile", *options]
    subprocess.run([*command, "--config", "ess=200"], cwd=folder, check=True)
    results = folder / "results"
    tables = [*results.glob("tables/*"), *results.glob("fits/*/summary.csv")]
    return {str(path.relative_to(results)): path.read_bytes() for path in tables}


def test_the_daemons_listen_on_loopback_only(cluster):
    listening = output_of("ss", "--listening", "--tcp", "--numeric", "--processes").splitlines()
    addresses = [line.split()[3] for line in listening if '"slurm' in line]
    assert len(addresses) >= 2
    assert all(address.startswith("127.") for address in addresses)


def test_an_existing_configuration_is_left_alone(cluster):
    before = CONFIG.read_text(), CONFIG.stat().st_mtime_ns
    again = subprocess.run([SCRIPT, "start"], capture_output=True, text=True)
    assert again.returncode == 1 and "left alone" in again.stderr
    assert (CONFIG.read_text(), CONFIG.stat().st_mtime_ns) == before


def test_a_cache_that_nodes_cannot_reach_is_refused_before_submitting(cluster, tmp_path):
    command = ["snakemake", "--snakefile", ROOT / "Snakefile", *SLURM]
    cache = tmp_path / "me@university"
    env = os.environ | {"PREFREG_CACHE": str(cache)}
    run = subprocess.run(command, cwd=tmp_path, env=env, capture_output=True, text=True)
    assert run.returncode == 1
    assert "PREFREG_CACHE" in run.stderr
    assert not (tmp_path / "results/logs").exists()


def test_the_cluster_gives_the_local_tables_digit_for_digit(cluster, tmp_path):
    submitted = build(tmp_path / "slurm", *SLURM)
    assert "tables/table_9_4.csv" in submitted

    jobs = output_of("squeue", "--noheader", "--states", "all", "--format", "%k %T")
    assert re.search(r"rule_sample\S* COMPLETED", jobs)
    assert "rule_summarise" not in jobs

    local = build(tmp_path / "local", "--cores", "2")
    assert local.keys() == submitted.keys()
    assert [name for name in local if local[name] != submitted[name]] == []
