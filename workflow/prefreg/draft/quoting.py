"""Puts users' text into a study file so that it is read back as the same text."""

import keyword
import re

import yaml

_BARE = re.compile(r"[A-Za-z_][\w./]*(?: [\w./]+)*", re.ASCII)
_YAML_WORDS = {"null", "true", "false", "yes", "no", "on", "off"}
# Study files are read forgivingly, and these would be straightened.
_TYPOGRAPHIC = {code: f"\\u{code:04x}" for code in (0x2212, *range(0x2018, 0x201F))}


def scalar(text: str) -> str:
    """A YAML value that is this text, inside brackets too."""
    if _BARE.fullmatch(text) and text.lower() not in _YAML_WORDS:
        return text
    quoted = yaml.dump(text, default_style='"', allow_unicode=True, width=2**30)
    return quoted.strip().translate(_TYPOGRAPHIC).replace("\xa0", "\\_")


def term(column: str) -> str:
    """A column as a formula names it."""
    return column if column.isidentifier() and not keyword.iskeyword(column) else f"`{column}`"


def one_line(text: str, width: int = 100) -> str:
    """Text that cannot break out of a comment."""
    line = " ".join("".join(char if char.isprintable() else " " for char in text).split())
    return line if len(line) <= width else f"{line[: width - 3]}..."


def entry(line: str, comment: str) -> str:
    """A line with its comment."""
    return f"{line:<32}  # {one_line(comment, 200)}"
