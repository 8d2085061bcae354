"""What every table must say about a binary or ordered outcome, and about too few groups."""

from collections.abc import Iterator

import numpy as np

from prefreg.expressions.cells import as_text
from prefreg.model.problem import Outcome, Problem
from prefreg.model.separation import separating_terms

FEWEST_FREE_GROUPS = 4


def outcome_notes(problem: Problem) -> list[str]:
    return [*_on_categories(problem), *_on_few_groups(problem)]


def _on_few_groups(problem: Problem) -> Iterator[str]:
    for grouping in problem.groupings:
        x = problem.regression_of(grouping).x
        if grouping.preference is None:
            x = x[:, np.less(problem.multiplies, 0)]
        first = np.unique(grouping.group, return_index=True)[1]
        shared = x[first][:, (x == x[first][grouping.group]).all(axis=0)]
        left = grouping.groups - np.linalg.matrix_rank(np.c_[np.ones(len(first)), shared])
        if left < FEWEST_FREE_GROUPS:
            yield (
                f"The {grouping.groups} groups of {grouping.name} leave {left} degree"
                f"{'s' * int(left != 1)} of freedom for sd({grouping.name}). The intervals of "
                "terms that are constant within them depend on its prior."
            )


def _on_categories(problem: Problem) -> list[str]:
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
