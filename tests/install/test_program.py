import os
import subprocess
import sys

import pytest

from prefreg.inference.program import executable
from prefreg.paths import ROOT

USE_PROGRAM = """
from cmdstanpy import CmdStanModel
from prefreg.inference.program import executable, program_key
print(program_key(), CmdStanModel(exe_file=executable()).exe_info()["stan_version_major"])
"""


def use_program(**settings):
    env = os.environ | {"PYTHONPATH": str(ROOT / "workflow")} | settings
    return subprocess.check_output([sys.executable, "-c", USE_PROGRAM], env=env, text=True).split()


def test_a_node_with_the_compiled_program_needs_no_compiler_and_installs_nothing(tmp_path):
    programs = executable().parents[1]
    (tmp_path / "programs").symlink_to(programs)
    found = use_program(PREFREG_CACHE=str(tmp_path), PATH=str(tmp_path))
    assert found == [executable().parent.name, "2"]
    assert [path.name for path in tmp_path.iterdir()] == ["programs"]


@pytest.mark.slow
def test_a_cache_path_with_brackets_compiles(tmp_path):
    executable()  # for its CmdStan
    cache = tmp_path / "cache(old)[2]"
    key, version = use_program(PREFREG_CACHE=str(cache))
    assert version == "2"
    assert (cache / "programs" / key / "joint").is_file()
