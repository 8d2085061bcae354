"""Reads each row's outcome as a category, a number or an interval."""

from typing import Any

import numpy as np
import pandas as pd

from prefreg.data.outcomes import outcome_column
from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor, level_name
from prefreg.model.matrix import Array, require_finite
from prefreg.model.problem import Outcome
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
    if all((bound == bound[0]).all() for bound in (outcome.lower, outcome.upper)):
        raise InputError(f"The outcome {factor.label} is the same in every row.")
    return outcome


def _values(study: Study, rows: pd.DataFrame, factor: Factor) -> pd.Series:
    """The sample has already checked and ordered an outcome that is a plain column."""
    if factor.label in rows:
        return rows[factor.label]
    values = factor.evaluate(rows, {})
    if np.ndim(values) != 1 or isinstance(values, pd.Categorical):
        raise InputError(f"formula: the outcome {factor.label} must be one column of numbers.")
    require_finite(values, factor, "formula")
    column = pd.Series(np.asarray(values, float), rows.index + 1, name=factor.label)
    column.attrs["source"] = "The sample"
    return outcome_column(study, column)


def _categorical(study: Study, rows: pd.DataFrame, factor: Factor) -> dict[str, Any]:
    values = pd.Categorical(_values(study, rows, factor))
    count, ordered = len(values.categories), study.family.startswith("ordered")
    if count > (most := MAX_CATEGORIES if ordered else 2):
        raise InputError(
            f"The outcome {factor.label} has {count:,} categories, and family {study.family} takes "
            f"at most {most}. Group them with `recode`, or use family "
            f"{'linear' if ordered else 'ordered_logit'}."
        )
    levels = [level_name(level) for level in values.categories]
    scores = pd.to_numeric(np.array(levels, object), errors="coerce")
    if not (ordered and np.isfinite(scores).all()):
        scores = np.arange(count) + ordered
    return {
        "lower": values.codes,
        "upper": values.codes,
        "levels": levels,
        "scores": scores.tolist(),
    }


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
        return {"response": response, "lower": rows[keys.lower], "upper": rows[keys.upper]}

    values = _values(study, rows, factor).to_numpy(float)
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
