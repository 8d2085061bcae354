"""What every table must say about a binary or ordered outcome."""

import numpy as np

from prefreg.expressions.cells import as_text
from prefreg.model.problem import Outcome, Problem
from prefreg.model.separation import separating_terms


def outcome_notes(problem: Problem) -> list[str]:
    """Which way the outcome is read, and the terms that predict it perfectly."""
    outcome, regression = problem.outcome, problem.regression
    if not (outcome and outcome.levels):
        return []
    known = np.flatnonzero(np.less(problem.multiplies, 0))  # a preference's value is not
    names = [regression.terms[column] for column in known]
    notes = [_direction(outcome)]
    if terms := separating_terms(
        regression.x[:, known], names, outcome.lower, outcome.kind.ordered
    ):
        notes.append(
            f"Separation: in some rows {outcome.name} is predicted perfectly by "
            f"{', '.join(terms[:8])}{' and more' * (len(terms) > 8)}. The data do not bound "
            "the coefficient of such a term, so its size and its interval come from the prior."
        )
    return notes


def _direction(outcome: Outcome) -> str:
    if not outcome.kind.ordered:
        failure, success = outcome.levels
        return f"Modelled: the probability that {outcome.name} is {success}, not {failure}."
    levels = (
        level if level == as_text(score) else f"{level} ({as_text(score)})"
        for level, score in zip(outcome.levels, outcome.scores, strict=True)
    )
    return f"Categories of {outcome.name}, lowest first: {', '.join(levels)}."
