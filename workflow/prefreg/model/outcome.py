"""Reads each row's outcome as a category, a number or an interval."""

from typing import Any

import pandas as pd

from prefreg.data.outcome_column import outcome_column
from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.cells import as_text
from prefreg.expressions.column import Column
from prefreg.expressions.factors import Factor
from prefreg.expressions.interpreter import Interpreter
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
        values = pd.Categorical(_values(study, sample, factor).categories().cells)
        values = values.rename_categories(as_text)
    else:
        values = _values(study, sample, factor).numbers()
    outcome = Outcome(
        name=factor.label,
        family=study.family,
        person=sample.person.to_numpy(),
        **family.read(factor.label, values, keys),
    )
    if outcome.levels and factor.label in sample.rows:
        labels = sample.codebook[factor.label]
        if labels.labels.keys() >= set(outcome.levels):
            outcome = outcome.model_copy(update={"levels": labels.names(outcome.levels)})
    if all((bound == bound[0]).all() for bound in (outcome.lower, outcome.upper)):
        raise InputError(f"The outcome {factor.label} is the same in every row.")
    return outcome


def _values(study: Study, sample: Sample, factor: Factor) -> Column:
    """The sample has already checked and ordered an outcome that is a plain column."""
    if factor.label in sample.rows:
        return sample.column(factor.label)
    rows = Interpreter(sample.column, sample.rows.index, "The sample", whole=sample.column)
    column = rows.evaluate(factor.node)
    require_finite(column, factor, "formula")
    cells = column.cells.rename(factor.label).set_axis(sample.rows.index + 1)
    return outcome_column(study, Column(cells, column.about))
