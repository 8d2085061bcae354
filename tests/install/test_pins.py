import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from prefreg.install import conda
from prefreg.install.folders import PINS
from prefreg.paths import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
NEEDED = PROJECT["project"]["dependencies"]
GROUPS = PROJECT["dependency-groups"]


@pytest.mark.parametrize(
    ("pins", "wanted"),
    [("requirements.txt", NEEDED + GROUPS["dev"]), ("installers.txt", GROUPS["installers"])],
)
def test_the_pins_meet_pyproject(pins, wanted):
    hashed = r"^([\w-]+)==(\S+).*\n +--hash=sha256:"
    versions = dict(re.findall(hashed, (PINS / pins).read_text(), re.MULTILINE))
    unmet = [
        str(requirement)
        for requirement in map(Requirement, wanted)
        if requirement.name not in versions
        or versions[requirement.name] not in requirement.specifier
    ]
    assert not unmet, "run: ./run python envs/pin.py"


@pytest.mark.parametrize("package", ["python", "cmdstan"])
def test_the_exact_builds_meet_the_environment_file(package):
    for builds in [PINS / "conda-linux-x86_64.txt", *PINS.glob("conda-*.txt")]:
        assert f"\n{package} =={conda.pinned_version(package)} " in builds.read_text()


def test_no_pin_records_an_address():
    assert [path.name for path in PINS.glob("*.txt") if "://" in path.read_text()] == []


def test_every_library_that_the_package_imports_is_a_dependency():
    imported = set()
    for source in (ROOT / "workflow" / "prefreg").rglob("*.py"):
        for node in ast.walk(ast.parse(source.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.split(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                imported.add(node.module.split(".")[0])
    declared = {Requirement(line).name for line in NEEDED}
    providers = packages_distributions()
    undeclared = {
        module
        for module in imported - sys.stdlib_module_names - {"prefreg"}
        if declared.isdisjoint(map(canonicalize_name, providers.get(module, [])))
    }
    assert not undeclared
