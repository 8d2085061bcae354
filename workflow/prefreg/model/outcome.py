"""Reads each row's outcome as a category, a number or an interval."""

from typing import Any

import numpy as np
import pandas as pd

from prefreg.data.outcomes import outcome_column
from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor, level_name
from prefreg.families import FAMILIES
from prefreg.model.matrix import require_finite
from prefreg.model.problem import Outcome
from prefreg.study.schema import Study


def read_outcome(study: Study, sample: Sample, factor: Factor) -> Outcome:
    """The outcome, without its priors."""
    family, keys = FAMILIES[study.family], study.outcome
    values: Any
    if keys.lower:
        values = sample.rows[[keys.lower, keys.upper]].to_numpy()
    elif family.categorical:
        values = pd.Categorical(_values(study, sample.rows, factor)).rename_categories(level_name)
    else:
        values = _values(study, sample.rows, factor).to_numpy(float)
    outcome = Outcome(
        name=factor.label,
        family=study.family,
        person=sample.person.to_numpy(),
        **family.read(factor.label, values, keys),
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
