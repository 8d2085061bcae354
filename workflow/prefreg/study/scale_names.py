"""A population's parameters are named for its scale: `sd(log(delta))`, and not `sd(delta)`."""

import re
from collections.abc import Mapping

from prefreg.study.preference import LOG_TERMS, ElicitedPreference

_POPULATION = re.compile(r"((?:means?|sd|cor) *\()([\w, ]+)([)|].*)", re.DOTALL)


def on_scale(preference: str, scale: str) -> str:
    """What has the population's shape, as a formula writes it."""
    return LOG_TERMS.get(scale, "{}").format(preference)


def with_scale(parameter: str, scales: Mapping[str, str]) -> str:
    """The full name of a parameter that may be written with the bare preference."""
    found = _POPULATION.fullmatch(parameter)
    names = [name.strip() for name in found[2].split(",")] if found else []
    if not (found and scales.keys() >= set(names)):
        return parameter
    return found[1] + ",".join(on_scale(name, scales[name]) for name in names) + found[3]


def with_scales[T](
    named: Mapping[str, T], preferences: Mapping[str, ElicitedPreference]
) -> dict[str, T]:
    """Priors or true values under their full names. Of two for one parameter, the later holds."""
    scales = {name: each.scale for name, each in preferences.items()}
    return {with_scale(parameter, scales): value for parameter, value in named.items()}
