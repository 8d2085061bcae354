import os
import subprocess
import sys
import tarfile
import zipfile

import pytest

MIRRORED = ("Snakefile", "stan/", "config/", "profiles/", "envs/", "data/")
MIRRORED += ("workflow/report/", "workflow/rules/", "workflow/scripts/")


def build(project, target):
    subprocess.run(
        [sys.executable, "-m", "hatchling", "build", "-t", target], cwd=project, check=True
    )
    return next((project / "dist").iterdir())


def files_under(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("through_sdist", [False, True])
def test_the_wheel_holds_the_project_and_no_raw_data(checkout, tmp_path, through_sdist):
    expected = {f"prefreg/{name}" for name in files_under(checkout / "workflow" / "prefreg")}
    expected |= {f"prefreg/_project/{n}" for n in files_under(checkout) if n.startswith(MIRRORED)}
    (checkout / "data" / "raw").mkdir()
    for private in ("raw/DIK2016.xlsx", "mine.csv"):
        (checkout / "data" / private).touch()
    if through_sdist:
        with tarfile.open(build(checkout, "sdist")) as sdist:
            assert not [name for name in sdist.getnames() if name.endswith((".xlsx", "mine.csv"))]
            sdist.extractall(tmp_path / "unpacked", filter="data")
        (checkout,) = (tmp_path / "unpacked").iterdir()
    with zipfile.ZipFile(build(checkout, "wheel")) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected


@pytest.mark.slow
def test_an_installed_wheel_replicates_with_no_cmdstan(checkout, newcomer, tmp_path):
    venv, here = tmp_path / "venv", tmp_path / "here"
    subprocess.run(["uv", "venv", "--python", sys.executable, venv], check=True)
    subprocess.run(["uv", "pip", "install", "--python", venv, build(checkout, "wheel")], check=True)
    installed = files_under(venv)
    here.mkdir()
    replicate = [venv / "bin" / "prefreg", "replicate", "--out", "out"]
    subprocess.run(replicate, cwd=here, env=newcomer, check=True)
    assert (here / "out" / "tables" / "table_9_4.csv").exists()
    assert [path.name for path in here.iterdir()] == ["out"]
    assert {name for name in files_under(venv) - installed if not name.endswith(".pyc")} == set()
    home = files_under(tmp_path / newcomer["HOME"])
    assert {name for name in home if not name.startswith(".cache/")} == set()


@pytest.mark.slow
def test_an_install_at_the_lowest_bounds_works(checkout, tmp_path):
    venv = tmp_path / "my venv"  # Snakemake does not quote the interpreter's path
    python = venv / "bin" / "python"
    subprocess.run(["uv", "venv", "--python", sys.executable, venv], check=True)
    install = ["uv", "pip", "install", "--python", python]
    lowest = ["--resolution", "lowest-direct", "--requirement", checkout / "pyproject.toml"]
    subprocess.run([*install, *lowest, "--only-binary", "numpy,scipy,h5py,pyarrow"], check=True)
    subprocess.run([*install, "--no-deps", build(checkout, "wheel")], check=True)

    env = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
    replicate = [python, "-m", "prefreg", "replicate", "--ess", "200", "--out", tmp_path / "out"]
    subprocess.run(replicate, env=env, check=True)
    assert (tmp_path / "out" / "tables" / "table_9_4.csv").exists()

    # The chapter uses few of the readers and writers.
    subprocess.run([*install, "pytest", "hypothesis", "markdown-it-py", "playwright"], check=True)
    tests = ["tests/files", "tests/study", "tests/reporting"]
    subprocess.run([python, "-m", "pytest", "-q", *tests], cwd=checkout, env=env, check=True)
