"""Errors that reach users as one message, with no traceback."""


class PrefregError(Exception):
    """Something that the user can put right."""


class InputError(PrefregError):
    """A study file, data file or option is wrong."""


class FitError(PrefregError):
    """A fit did not pass its diagnostics."""


class AccidentError(PrefregError):
    """A process was killed or a disk filled, which says nothing about the study."""
