"""Messages as they may stand in a file that is passed on."""

import re

_FOLDERS = re.compile(r"(?<![^\s'\"(=])/(?:[^\s/'\"]+(?: [^\s/'\"]+){0,3}/)+")


def shareable(message: str) -> str:
    """A message with its files named, but not the folders on the author's machine."""
    return _FOLDERS.sub("", message)
