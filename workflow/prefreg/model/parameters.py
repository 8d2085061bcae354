"""Every parameter of a problem: its name, its prior, and what it is a part of."""

from dataclasses import dataclass
from itertools import combinations
from typing import Any, Literal

import numpy as np

from prefreg.model.problem import Grouping, Measure, Preference, Prior, Problem, Regression

# Their names in stan/joint.stan.
Piece = Literal[
    "coefficient",
    "cut",
    "sigma",
    "effect_sd",
    "effect_partial",
    "mean_coefficient",
    "population_sd",
    "population_partial",
    "df",
    "shift",
    "loading",
    "noise",
    "error_scale",
    "careless",
]


@dataclass(frozen=True)
class Parameter:
    """One element of the vector."""

    name: str
    piece: Piece
    prior: Prior
    least: float = -np.inf
    most: float = np.inf
    owner: int = -1  # the preference, grouping or measure that it belongs to
    centred: bool = False  # the prior holds at the regression's `centre`
    start: float | None = None  # a rough value, where the data's design gives none


def ordered_groupings(problem: Problem) -> list[Grouping]:
    """From the outermost to the innermost, with people last."""
    return sorted(problem.groupings, key=lambda each: (each.is_person, each.groups))


def all_measures(problem: Problem) -> list[tuple[int, Measure]]:
    """Each with its preference's number. A measure's own number is its place here."""
    return [(p, measure) for p, each in enumerate(problem.preferences) for measure in each.measures]


def parameters_of(problem: Problem) -> list[Parameter]:
    groupings = enumerate(ordered_groupings(problem))
    return [
        *_of_outcome(problem),
        *(each for g, grouping in groupings for each in _of_grouping(problem, grouping, g)),
        *_of_population(problem),
        *(
            each
            for m, (p, measure) in enumerate(all_measures(problem))
            for each in _of_measure(problem.preferences[p], measure, m)
        ),
    ]


def pairs(count: int) -> list[tuple[int, int]]:
    """The lower triangle of a matrix, by row."""
    return sorted((a, b) for b, a in combinations(range(count), 2))


def correlated_pairs(blocks: list[int]) -> list[tuple[int, int]]:
    return [(a, b) for a, b in pairs(len(blocks)) if blocks[a] == blocks[b]]


def _coefficients(
    regression: Regression, piece: Piece, names: list[str], owner: int = -1
) -> list[Parameter]:
    centred = regression.centre is not None and len(names) > 1
    return [
        Parameter(name, piece, prior, owner=owner, centred=centred and term == "Intercept")
        for name, term, prior in zip(names, regression.terms, regression.priors, strict=True)
    ]


def _with_term(name: str, term: str) -> str:
    return name if term == "Intercept" else f"{name}:{term}"


def _of_outcome(problem: Problem) -> list[Parameter]:
    found = _coefficients(problem.regression, "coefficient", problem.regression.terms)
    if (outcome := problem.outcome) is None:
        return found
    for cut in range(1, len(outcome.levels) * outcome.kind.ordered):
        centred = problem.regression.centre is not None
        found.append(Parameter(f"cut[{cut}]", "cut", outcome.cutpoint_prior, centred=centred))
    if not outcome.kind.categorical:
        found.append(Parameter("sigma", "sigma", outcome.sigma_prior, least=0))
    return found


def _of_grouping(problem: Problem, grouping: Grouping, owner: int) -> list[Parameter]:
    names = [*problem.regression_of(grouping).terms, "Intercept"]
    terms = [names[column] for column in grouping.columns]
    found = [
        Parameter(_with_term(f"sd({grouping.name})", term), "effect_sd", prior, 0, owner=owner)
        for term, prior in zip(terms, grouping.sd_priors, strict=True)
    ]
    for a, b in correlated_pairs(grouping.blocks):
        name = f"cor({grouping.name}):{terms[b]},{terms[a]}"
        later = grouping.blocks[b:].count(grouping.blocks[b])
        found.append(_partial(name, "effect_partial", grouping.lkj_shape, later, owner))
    return found


def _partial(name: str, piece: Piece, lkj_shape: float, terms_left: int, owner: int) -> Parameter:
    """An LKJ prior is a product of beta densities of the partial correlations."""
    shape = lkj_shape + (terms_left - 2) / 2
    return Parameter(name, piece, Prior(scale=np.inf, shapes=(shape, shape)), -1, 1, owner)


def _of_population(problem: Problem) -> list[Parameter]:
    preferences = problem.preferences
    found = []
    for p, each in enumerate(preferences):
        names = [_with_term(f"mean({each.on_scale})", term) for term in each.mean.terms]
        found += _coefficients(each.mean, "mean_coefficient", names, p)
    found += [Parameter(f"sd({p.on_scale})", "population_sd", p.sd_prior, 0) for p in preferences]
    for a, b in pairs(len(preferences)):
        name = f"cor({preferences[b].on_scale},{preferences[a].on_scale})"
        left = len(preferences) - b
        found.append(_partial(name, "population_partial", problem.lkj_shape, left, -1))
    if problem.df_prior and preferences:
        found.append(Parameter("df", "df", problem.df_prior, 0))
    return found


def _of_measure(preference: Preference, measure: Measure, owner: int) -> list[Parameter]:
    label, found = preference.label_of(measure), []

    def add(piece: Piece, prior: Prior, start: float, suffix: str = "", **more: Any) -> None:
        name = f"{piece}({label}){suffix}"
        found.append(Parameter(name, piece, prior, owner=owner, start=start, **more))

    if loading := measure.loading:
        add("shift", loading.shift_prior, loading.start[0], centred=loading.centre is not None)
        add("loading", loading.loading_prior, loading.start[1])
    if noise := measure.noise:
        add("noise", noise.prior, noise.start, least=noise.least)
    if rows := measure.rows:
        add("error_scale", rows.scale.prior, rows.scale.start, least=rows.scale.least)
    if careless := measure.careless:
        most = 1 / max(len(careless.kinds), 2)  # so that some people take care
        for kind, prior in zip(careless.kinds, careless.priors, strict=True):
            add("careless", prior, 0.03, f":{kind}", least=0, most=most)
    return found
