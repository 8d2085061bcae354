"""Turns a study and its sample into the Problem that the model fits, or refuses it."""

import numpy as np

from prefreg.data.sample import Sample
from prefreg.data.variables import respelt
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor
from prefreg.expressions.formula import Terms, read_formula
from prefreg.families import FAMILIES
from prefreg.model.effects import marginal_effects
from prefreg.model.matrix import Design
from prefreg.model.outcome import read_outcome
from prefreg.model.preferences import build_preference, find_regressors, mean_design
from prefreg.model.priors import (
    CONSTANT_WIDTH,
    DEGREES_OF_FREEDOM,
    LKJ_SHAPE,
    SD_WIDTH,
    PriorBook,
    outcome_spread,
    with_priors,
)
from prefreg.model.problem import MOST_INTEGRATED, Effect, Grouping, Outcome, Prior, Problem
from prefreg.model.rank import require_full_rank
from prefreg.model.subgroups import effects_by, gap_effects
from prefreg.study.schema import Study


def build_problem(study: Study, sample: Sample) -> Problem:
    """Raises InputError for anything that cannot be fitted."""
    study = respelt(study, sample.spellings)
    left, terms = read_formula(study.formula)
    _check_outcome_is_apart(study, left, terms)
    regressors = find_regressors(study, terms)
    outcome = read_outcome(study, sample, left)
    ordered = outcome.kind.ordered
    if study.intercept:
        terms = Terms(terms.terms, constant=True)
    design = Design(
        terms,
        sample.rows,
        sample.codebook,
        "formula",
        regressors.values(),
        ordered and not study.intercept,
    )
    index = {regressors[name]: p for p, name in enumerate(study.preferences) if name in regressors}
    multiplies = [max((index.get(f, -1) for f in term), default=-1) for term in design.term_of]
    _check_rank(design, multiplies, ordered and not study.intercept)

    book, response = PriorBook(study.priors), outcome_spread(outcome)
    means = {name: mean_design(name, study, sample, terms) for name in study.preferences}
    built = [
        build_preference(name, study, sample, regressors.get(name), mean, book)
        for name, mean in means.items()
    ]
    spreads = [spread for _, spread in built]
    sd_prior = Prior(scale=SD_WIDTH * response.scale)
    groupings = []
    if _has_random_effect(study, sample):
        priors = [book.prior(sd_prior, "sd(person)")]
        groupings = [
            Grouping(name="person", group=outcome.person, is_person=True, sd_priors=priors)
        ]
    problem = Problem(
        people=sample.people["id"].astype(str).tolist(),
        outcome=_with_outcome_priors(outcome, book, response.scale),
        regression=with_priors(
            design, book, response, multiplies=multiplies, regressors=spreads, cutpoints=ordered
        ),
        multiplies=multiplies,
        preferences=[preference for preference, _ in built],
        df_prior=book.prior(DEGREES_OF_FREEDOM, "df") if _is_student_t(study) else None,
        lkj_shape=book.lkj_shape() if len(built) > 1 else LKJ_SHAPE,
        groupings=groupings,
        effects=_effects(study, design, regressors, means),
    )
    book.refuse_unused()
    _check_method(problem, study.sampling.method)
    return problem


def _check_outcome_is_apart(study: Study, left: Factor, terms: Terms) -> None:
    for name in () if study.outcome.lower else left.columns:
        if name in study.preferences:
            raise InputError(
                f"formula: the preference {name} cannot be the outcome. To see what it depends "
                "on, use its `population.mean`."
            )
        if name in terms.columns and len(left.columns) == 1:
            raise InputError(f"formula: {name} is on both sides of the ~.")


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
    cause = "`inconsistent: mistakes` and a time list's `risk` need preferences integrated out"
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


def _has_random_effect(study: Study, sample: Sample) -> bool:
    repeated = len(sample.rows) > len(sample.people)
    if study.random_effect and not repeated:
        raise InputError(
            "random_effect: everyone has one row, so it cannot be told apart from the error. "
            "Remove it, or name the column that identifies people in `id`."
        )
    return repeated if study.random_effect is None else study.random_effect


def _effects(
    study: Study, design: Design, regressors: dict[str, Factor], means: dict[str, Design]
) -> list[Effect]:
    by_variable = marginal_effects(study, design, regressors)
    effects = [
        effect.model_copy(update={"by_category": FAMILIES[study.family].ordered})
        for its_effects in by_variable.values()
        for effect in its_effects
    ]
    if study.effects_by:
        effects += effects_by(study.effects_by, design, by_variable)
    if study.explain_gap:
        used = {p: mean for p, (name, mean) in enumerate(means.items()) if name in regressors}
        effects += gap_effects(study.explain_gap, design, used)
    return effects
