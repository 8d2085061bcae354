"""Errors as users read them."""

import errno
import traceback
from collections.abc import Iterator
from contextlib import contextmanager

from prefreg.errors import PrefregError

DISK_FULL = "The disk is full. Free some space and run the same command again."


def explain(error: Exception) -> str | None:
    """What the user can put right, or None if the error is the program's own."""
    match error:
        case PrefregError():
            return str(error)
        case MemoryError():
            return "There was not enough memory."
        case OSError(errno=errno.ENOSPC | errno.EDQUOT):
            return DISK_FULL
        case OSError(filename=file, strerror=cause) if file:
            return f"{file}: {cause}."
    return None


def log_error(error: Exception, log: str) -> str:
    """Print an error in full, and return it in a line that points to `log` if there is more."""
    if message := explain(error):
        print(message)
        return message
    traceback.print_exception(error)
    first_line = str(error).strip().partition("\n")[0]
    return f"{type(error).__name__}: {first_line} (see {log})"


@contextmanager
def as_one_message() -> Iterator[None]:
    """End the program with such an error's message, and with no traceback."""
    try:
        yield
    except Exception as error:
        if message := explain(error):
            raise SystemExit(f"Error: {message}") from None
        raise


def listed(names: list[str], most: int = 6) -> str:
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
