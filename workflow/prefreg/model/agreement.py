"""Whether several measures agree enough to be of one preference, judged by their ranks."""

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.model.problem import Floats
from prefreg.study.preference import ElicitedPreference

_FEWEST_SHARED = 10  # people who did two tasks, for those to say anything of each other
_LEAST_CORRELATION = 0.1


def agreement(
    name: str, keys: ElicitedPreference, shown: dict[str, Floats]
) -> tuple[dict[str, float], set[str]]:
    """The sign of each measure's loading, and the measures whose noise the others reveal.

    `shown` has people's midpoints on each measure's scale. Measures that share nothing are refused:
    the slope on what they have in common would be a ratio with nothing below the line.
    """
    first, values = next(iter(shown)), pd.DataFrame(shown)
    direction = {key: -1.0 if keys.scale_of(key) == "log1m" else 1.0 for key in shown}
    direction = {key: sign * direction[first] for key, sign in direction.items()}
    answered = values.notna().astype(float)
    shared = answered.T @ answered * (1 - np.eye(len(shown)))
    enough = shared >= _FEWEST_SHARED
    correlation = values.corr("spearman").where(enough).fillna(0.0)
    clear = correlation.abs() > np.maximum(2 / np.sqrt(shared.clip(lower=1)), _LEAST_CORRELATION)
    paired = {key for key in shown if enough[key].any()}
    if keys.reliability and paired == set(shown):
        raise InputError(
            f"preferences.{name}: its measures reveal their own `reliability`: remove it."
        )
    for key, task in keys.measures.items():
        if not task.direction_known and key not in paired:
            raise InputError(
                f"preferences.{name}: fewer than {_FEWEST_SHARED} people answered both {key} and "
                "another measure, so nothing says what its answers mean. Leave it out."
            )
        partners = [other for other in shown if keys.measures[other].direction_known]
        partner = (correlation[key].abs() * np.sqrt(shared[key]))[partners].idxmax()
        sign = np.sign(correlation[key][partner]) * direction[str(partner)] or 1.0
        if not task.direction_known:
            direction[key] = sign
        elif clear[key][partner] and sign != direction[key]:
            raise InputError(
                f"preferences.{name}: {key} and {partner} rank people in opposite orders (their "
                f"rank correlation is {-abs(correlation[key][partner]):.2f}). Check their coding."
            )
    if first in paired and not clear[first].any():
        best = correlation[first].abs().where(enough[first]).idxmax()
        found = correlation[first][best] * direction[str(best)]
        others = " Put another measure first, or leave it out." * bool(clear.any(axis=None))
        raise InputError(
            f"preferences.{name}: {first} and {best} barely correlate ({found:.2f} among "
            f"{shared[first][best]:,.0f} people), so they share no preference that these data can "
            f"show.{others or ' Fit each as a study of its own.'}"
        )
    return direction, paired
