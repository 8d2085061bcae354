"""Turns a study and its sample into the Problem that the model fits, or refuses it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from prefreg.data.groups import PERSON
from prefreg.data.sample import Sample
from prefreg.data.variables import respelt
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor
from prefreg.expressions.formula import Terms, read_formula
from prefreg.model.curves import distribution_curves, prediction_curves
from prefreg.model.effects import marginal_effects, refuse_unknown_effects
from prefreg.model.groupings import Equation, build_groupings
from prefreg.model.matrix import Design
from prefreg.model.means import population_mean
from prefreg.model.outcome import read_outcome
from prefreg.model.preferences import build_preference, find_regressors, find_squares
from prefreg.model.priors import (
    CONSTANT_WIDTH,
    DEGREES_OF_FREEDOM,
    LKJ_SHAPE,
    SD_WIDTH,
    PriorBook,
    Spread,
    outcome_spread,
    with_priors,
)
from prefreg.model.problem import MOST_INTEGRATED, Effect, Outcome, Prior, Problem, Regression
from prefreg.model.rank import require_full_rank
from prefreg.model.subgroups import effects_by, gap_effects
from prefreg.study.scale_names import with_scales
from prefreg.study.schema import Study


def build_problem(study: Study, sample: Sample) -> Problem:
    """Raises InputError for anything that cannot be fitted."""
    study = respelt(study, sample.spellings)
    left, terms = read_formula(study.formula)
    _check_outcome_is_apart(study, left, terms)
    _check_random_effect(study, sample, terms)
    regressors = find_regressors(study, Terms(((left,),), False) if study.explained else terms)
    book = PriorBook(with_scales(study.priors, study.preferences))
    # The outcome's faults come first, since a default mean would repeat them less clearly.
    regression = None if study.explained else _regression(study, sample, left, terms, regressors)
    problem, means, spreads = _populations(study, sample, terms, regressors, book)
    if regression:
        problem = _with_outcome(problem, study, sample, regression, means, spreads, book)
    else:
        problem = _explaining(problem, study, means)
    book.refuse_unused()
    _check_method(problem, study.sampling.method)
    return problem


class _OutcomeRegression(NamedTuple):
    outcome: Outcome
    equation: Equation
    regressors: dict[str, Factor]
    multiplies: list[int]
    squares: list[int]


def _regression(
    study: Study, sample: Sample, left: Factor, terms: Terms, regressors: dict[str, Factor]
) -> _OutcomeRegression:
    outcome = read_outcome(study, sample, left)
    if study.intercept:
        terms = replace(terms, constant=True)
    cutpoints = outcome.kind.ordered and not study.intercept
    names, squares = list(study.preferences), find_squares(study, terms)
    index = {factor: names.index(name) for name, factor in regressors.items()}
    index |= {factor: len(names) + k for k, factor in enumerate(squares.values())}
    design = Design(terms, sample.rows, sample.codebook, "formula", index, cutpoints)
    multiplies = [max((index.get(f, -1) for f in term), default=-1) for term in design.term_of]
    _check_rank(design, multiplies, cutpoints)
    equation = Equation(terms, design, outcome_spread(outcome).scale)
    return _OutcomeRegression(
        outcome, equation, regressors, multiplies, [*map(names.index, squares)]
    )


def _populations(
    study: Study, sample: Sample, terms: Terms, regressors: dict[str, Factor], book: PriorBook
) -> tuple[Problem, list[Design], list[Spread]]:
    """The tasks and the populations alone, their means' designs, and their regressors' spreads."""
    preferences, means, spreads, groupings, effects = [], [], [], [], []
    for p, name in enumerate(study.preferences):
        own_terms, mean = population_mean(name, study, sample, terms)
        preference, regressor, population = build_preference(
            name, study, sample, regressors.get(name), mean, book
        )
        equation = Equation(own_terms, mean, population.scale, p, f"{preference.on_scale}|")
        groupings += build_groupings(equation, sample, book, study.random_effect is not False)
        if name != study.explained or preference.regressor == "population":
            effects += _on_mean(p, _flat(marginal_effects(study, mean, {})))
        preferences.append(preference)
        means.append(mean)
        spreads.append(regressor)
    head_count = sample.individual.nunique()
    problem = Problem(
        people=sample.people["id"].astype(str).tolist(),
        outcome=None,
        regression=Regression(terms=[], x=np.empty((0, 0)), priors=[]),
        multiplies=[],
        preferences=preferences,
        df_prior=book.prior(DEGREES_OF_FREEDOM, "df") if _is_student_t(study) else None,
        lkj_shape=book.lkj_shape() if len(preferences) > 1 else LKJ_SHAPE,
        groupings=groupings,
        median_effects=effects,
        distributions=[
            curve
            for p, mean in enumerate(means)
            for curve in distribution_curves(study, p, mean, sample.people.columns)
        ],
        head_count=head_count if head_count < len(sample.people) else None,
    )
    return problem, means, spreads


def _with_outcome(
    problem: Problem,
    study: Study,
    sample: Sample,
    regression: _OutcomeRegression,
    means: list[Design],
    spreads: list[Spread],
    book: PriorBook,
) -> Problem:
    outcome, equation, regressors, multiplies, squares = regression
    design, ordered = equation.design, outcome.kind.ordered
    effects = _effects(study, design, regressors, by_category=ordered)
    if study.explain_gap:
        used = {p: means[p] for p, name in enumerate(study.preferences) if name in regressors}
        effects += gap_effects(study.explain_gap, design, used)
    groupings = build_groupings(equation, sample, book, study.random_effect is not False)
    response = outcome_spread(outcome)
    changes = {
        "outcome": _with_outcome_priors(outcome, book, response.scale),
        "regression": with_priors(
            design,
            book,
            response,
            multiplies=multiplies,
            regressors=spreads,
            squares=squares,
            cutpoints=ordered,
        ),
        "multiplies": multiplies,
        "squares": squares,
        "predictions": prediction_curves(study, design, regressors),
        "groupings": groupings + problem.groupings,
        "effects": effects,
    }
    return problem.model_copy(update=changes)


def _explaining(problem: Problem, study: Study, means: list[Design]) -> Problem:
    """With a preference as the outcome."""
    explained = list(study.preferences).index(str(study.explained))
    effects = _on_mean(explained, _effects(study, means[explained], {}))
    return problem.model_copy(update={"explained": explained, "effects": effects})


def _check_outcome_is_apart(study: Study, left: Factor, terms: Terms) -> None:
    for name in () if study.outcome.lower else left.columns:
        if name in terms.columns and len(left.columns) == 1:
            raise InputError(f"formula: {name} is on both sides of the ~.")
        if name in study.preferences and not study.explained:
            raise InputError(
                f"formula: to make the preference the outcome, write `{name} ~`, with no `family`."
            )
    for name in terms.columns if study.explained else ():
        if name in study.preferences:
            raise InputError(
                f"formula: one preference cannot explain another. Leave out {name}: its "
                f"correlation with {study.explained} is reported anyway."
            )


def _check_rank(design: Design, multiplies: list[int], cutpoints: bool) -> None:
    """A preference is unknown, so only terms with the same one, or with none, can be collinear."""
    if not design.names:
        raise InputError("formula: it has no terms.")
    for preference in sorted(set(multiplies)):
        columns = [j for j, each in enumerate(multiplies) if each == preference]
        x, names = design.x[:, columns], [design.names[j] for j in columns]
        if cutpoints and preference < 0:
            x, names = np.column_stack([np.ones(len(x)), x]), ["the cut-points", *names]
        require_full_rank(x, names, "formula")


def _check_method(problem: Problem, method: str) -> None:
    if problem.can_sample:
        return
    cause = (
        "`inconsistent: mistakes`, and a list whose bounds move with its `risk` or `discount`, "
        "need preferences integrated out"
    )
    if len(problem.preferences) > MOST_INTEGRATED:
        raise InputError(f"{cause}, which is offered for at most {MOST_INTEGRATED} of them.")
    if method == "sampled":
        raise InputError(f"{cause}. Remove `method: sampled`.")


def _with_outcome_priors(outcome: Outcome, book: PriorBook, unit: float) -> Outcome:
    if not outcome.levels:
        sigma = book.prior(Prior(scale=SD_WIDTH * unit), "sigma")
        return outcome.model_copy(update={"sigma_prior": sigma})
    if not outcome.kind.ordered:
        return outcome
    cut = book.prior(Prior(scale=CONSTANT_WIDTH * unit), "cut")
    if np.isinf(cut.scale) and np.ptp(outcome.lower) < len(outcome.levels) - 1:
        raise InputError(
            "priors: `cut` cannot be flat when nobody is in the first or the last category."
        )
    return outcome.model_copy(update={"cutpoint_prior": cut})


def _is_student_t(study: Study) -> bool:
    shapes = {task.population.distribution for task in study.preferences.values()}
    if len(shapes) > 1:
        raise InputError("preferences: give them all the same `population.distribution`.")
    return "student_t" in shapes


def _check_random_effect(study: Study, sample: Sample, terms: Terms) -> None:
    if study.random_effect and sample.individual.is_unique:
        raise InputError(
            "random_effect: everyone has one row, so it cannot be told apart from the error. "
            "Remove it, or name the column that identifies people in `id`."
        )
    stated = any(sample.groups[term.by].name == PERSON for term in terms.groups)
    if study.random_effect is False and stated:
        raise InputError("random_effect: it is false, but the formula gives people effects.")


def _effects(
    study: Study, design: Design, regressors: dict[str, Factor], by_category: bool = False
) -> list[Effect]:
    refuse_unknown_effects(study, design, regressors)
    by_variable = marginal_effects(study, design, regressors)
    effects = [each.model_copy(update={"by_category": by_category}) for each in _flat(by_variable)]
    if study.effects_by:
        effects += effects_by(study.effects_by, design, by_variable)
    return effects


def _flat(by_variable: dict[str, list[Effect]]) -> list[Effect]:
    return [effect for effects in by_variable.values() for effect in effects]


def _on_mean(preference: int, effects: list[Effect]) -> list[Effect]:
    return [effect.model_copy(update={"preference": preference}) for effect in effects]
