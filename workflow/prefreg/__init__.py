"""Regression on preferences that a task only bounds."""

from typing import TYPE_CHECKING

from prefreg.errors import FitError, InputError, PrefregError

if TYPE_CHECKING:
    from prefreg.api import Result, coefficient_plot, fit, save, table

__version__ = "0.1.0"
__all__ = [
    "FitError",
    "InputError",
    "PrefregError",
    "Result",
    "coefficient_plot",
    "fit",
    "save",
    "table",
]


def __getattr__(name: str) -> object:
    # On first use, so that commands and workflow steps do not pay for ArviZ.
    if name in __all__:
        from prefreg import api

        return getattr(api, name)
    raise AttributeError(f"module 'prefreg' has no attribute {name!r}")
