"""A name means one thing throughout the package."""

import ast
from collections import Counter
from pathlib import Path

import prefreg

MODULES = [path for path in Path(prefreg.__file__).parent.rglob("*.py") if path.stem != "__init__"]


def repeated(names):
    return sorted(name for name, count in Counter(names).items() if count > 1)


def test_no_two_modules_share_a_name():
    assert repeated(path.stem for path in MODULES) == []


def test_no_two_public_classes_share_a_name():
    statements = [node for path in MODULES for node in ast.parse(path.read_bytes()).body]
    classes = [node.name for node in statements if isinstance(node, ast.ClassDef)]
    assert repeated(name for name in classes if not name.startswith("_")) == []
