"""Reads each row's outcome as a category, a number or an interval."""

from typing import Any

import numpy as np
import pandas as pd

from prefreg.data.sample import Sample
from prefreg.design.matrix import Array, require_finite
from prefreg.errors import InputError
from prefreg.model.problem import Outcome
from prefreg.study.factors import Factor, level_name, same_level
from prefreg.study.keys import suggest
from prefreg.study.schema import Study

MAX_CATEGORIES = 50


def read_outcome(study: Study, sample: Sample, factor: Factor) -> Outcome:
    """The outcome, without its priors."""
    read = _continuous if study.family in ("linear", "interval") else _categorical
    outcome = Outcome(
        name=factor.label,
        family=study.family,
        person=sample.person.to_numpy(),
        **read(study, sample.rows, factor),
    )
    # Then one value fits every row, and nothing is left to explain.
    if np.ptp(outcome.lower.clip(-1e300)) == 0 and np.ptp(outcome.upper.clip(None, 1e300)) == 0:
        raise _never_varies(factor)
    return outcome


def _never_varies(factor: Factor) -> InputError:
    return InputError(f"The outcome {factor.label} is the same in every row: nothing to explain.")


def _values(factor: Factor, rows: pd.DataFrame) -> Any:
    values = factor.evaluate(rows, {})
    if isinstance(values, pd.Categorical):
        return values
    if np.ndim(values) != 1:
        raise InputError(f"formula: the outcome {factor.label} must be a single column.")
    require_finite(values, factor, "formula")
    return np.asarray(values, float)


def _categorical(study: Study, rows: pd.DataFrame, factor: Factor) -> dict[str, Any]:
    values = pd.Categorical(_values(factor, rows)).remove_unused_categories()
    seen = values.categories.tolist()
    if len(seen) == 1:
        raise _never_varies(factor)
    ordered = study.family.startswith("ordered")
    count = max(len(seen), len(study.outcome.levels or ()))
    if count > (MAX_CATEGORIES if ordered else 2):
        raise InputError(
            f"The outcome {factor.label} has {count:,} values ({_listed(seen)}), and family "
            f"{study.family} takes at most {MAX_CATEGORIES if ordered else 2}. Change them with "
            f"`recode`, or use family {'linear' if ordered else 'ordered_logit or linear'}."
        )
    levels = study.outcome.levels or _evident_levels(seen, ordered, factor)
    position = {same_level(level): k for k, level in enumerate(levels)}
    if len(position) < len(levels):
        raise InputError("outcome.levels: a category is listed twice.")
    for value in seen:
        if same_level(value) not in position:
            raise InputError(
                f"outcome.levels: {factor.label} holds '{level_name(value)}', which is not listed. "
                f"{suggest(value, levels)}"
            )
    category = np.array([position[same_level(value)] for value in seen])[values.codes]
    numbers = [key for key in position if isinstance(key, float) and np.isfinite(key)]
    scores = numbers if len(numbers) == len(levels) else list(range(1, len(levels) + 1))
    return {
        "lower": category,
        "upper": category,
        "levels": levels,
        "scores": scores if ordered else [0, 1],
    }


def _evident_levels(seen: list[Any], ordered: bool, factor: Factor) -> list[str]:
    by_key = {same_level(value): level_name(value) for value in seen}
    for pair in ((0.0, 1.0), ("no", "yes")):
        if by_key.keys() == set(pair):
            return [by_key[key] for key in pair]
    if ordered and all(isinstance(key, float) for key in by_key):
        return sorted(by_key.values(), key=float)
    raise InputError(
        f"The order of the values of {factor.label} is not evident. List them, lowest first, as in "
        f"`outcome: {{levels: [{_listed(seen)}]}}`."
    )


def _listed(values: list[Any]) -> str:
    return ", ".join(level_name(value)[:40] for value in values[:11]) + ", ..." * (len(values) > 11)


def _continuous(study: Study, rows: pd.DataFrame, factor: Factor) -> dict[str, Any]:
    keys = study.outcome
    censored = (keys.censor_below, keys.censor_above) != (None, None)
    if study.family == "linear" and (censored or keys.lower):
        raise InputError("outcome: bounds and censoring need `family: interval`.")
    if study.family == "interval" and not (censored or keys.lower or keys.response == "share"):
        raise InputError(
            "Family interval needs, under `outcome`, the columns `lower` and `upper`, or "
            "`censor_below` or `censor_above`."
        )
    if keys.response == "censored" and not censored:
        raise InputError("outcome.response: `censored` needs `censor_below` or `censor_above`.")
    response = keys.response or ("censored" if censored else "identity")
    if keys.lower and keys.upper:
        return dict(response=response, **_bounds(rows, keys.lower, keys.upper))

    values = _numbers(_values(factor, rows), factor.label)
    low = -np.inf if keys.censor_below is None else keys.censor_below
    high = np.inf if keys.censor_above is None else keys.censor_above
    lower = np.where(values <= low, -np.inf, np.minimum(values, high))
    upper = np.where(values >= high, np.inf, np.maximum(values, low))
    if response == "share":
        if values.min() < 0 or values.max() > 1:
            raise InputError(f"outcome.response: the share {factor.label} must lie from 0 to 1.")
        if upper.min() <= 0 or lower.max() >= 1:
            raise InputError(
                f"The share {factor.label} is 0 or 1 in some rows, where its logit is infinite. "
                "With family interval, add `censor_below: 0.005` and `censor_above: 0.995`, say."
            )
        return {"response": response, "lower": _logit(lower), "upper": _logit(upper)}
    return {"response": response, "lower": lower, "upper": upper, "limits": (low, high)}


def _logit(share: Array) -> Array:
    share = share.clip(0, 1)
    with np.errstate(divide="ignore"):
        return np.log(share) - np.log1p(-share)


def _numbers(values: Any, name: str) -> Array:
    if values.dtype == "category":
        raise InputError(
            f"The outcome {name} holds text ({_listed(list(pd.unique(values)))}). Give it numbers "
            "with `recode`, or use a binary or ordered family."
        )
    return np.asarray(values, float)


def _bounds(rows: pd.DataFrame, low: str, high: str) -> dict[str, Array]:
    lower, upper = _numbers(rows[low], low), _numbers(rows[high], high)
    lower = np.where(np.isnan(lower), -np.inf, lower)
    upper = np.where(np.isnan(upper), np.inf, upper)
    if count := int(((lower > upper) | (lower == np.inf) | (upper == -np.inf)).sum()):
        raise InputError(f"outcome: {low} is above {high} in {count:,} row(s).")
    return {"lower": lower, "upper": upper}
