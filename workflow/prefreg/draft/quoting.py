"""Puts users' text into a study file so that it is read back as the same text."""

import json
import keyword
import re

_BARE = re.compile(r"[A-Za-z_][\w./]*(?: [\w./]+)*", re.ASCII)
_YAML_WORDS = {"null", "true", "false", "yes", "no", "on", "off"}


def scalar(text: str) -> str:
    """A YAML value that is this text, inside brackets too."""
    if _BARE.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    return json.dumps(text, ensure_ascii=not text.isprintable())


def term(column: str) -> str:
    """A column as a formula names it."""
    return column if column.isidentifier() and not keyword.iskeyword(column) else f"`{column}`"


def one_line(text: str, width: int = 100) -> str:
    """Text that cannot break out of a comment."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= width else f"{line[: width - 3]}..."


def entry(line: str, comment: str) -> str:
    """A line with its comment."""
    return f"{line:<32}  # {one_line(comment, 240)}"
