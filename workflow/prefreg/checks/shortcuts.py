"""The same regression with each preference replaced by one number, or left out."""

from collections.abc import Mapping

import numpy as np

from prefreg.errors import InputError
from prefreg.model.choices import RawChoices
from prefreg.model.matrix import Array
from prefreg.model.problem import (
    Effect,
    Grouping,
    Outcome,
    Preference,
    Prior,
    Problem,
    Regression,
    Setting,
)
from prefreg.model.scales import natural_slope, to_population


def used_preferences(problem: Problem) -> dict[int, Preference]:
    """The preferences that enter the formula, on either side, by position."""
    used = {*problem.multiplies, problem.explained}
    return {p: each for p, each in enumerate(problem.preferences) if p in used}


def midpoint_problem(problem: Problem, choices: RawChoices) -> Problem:
    """With the middle of each person's interval."""
    used = used_preferences(problem)
    return with_regressors(problem, {p: _midpoints(each, choices) for p, each in used.items()})


def raw_choice_problem(problem: Problem, choices: RawChoices) -> Problem:
    """With each person's choice, in the regressor's units so that priors and effects compare.

    The change of units is the least-squares line of the midpoint on the choice.
    """
    regressors = {}
    for p, preference in used_preferences(problem).items():
        midpoint = _midpoints(preference, choices)
        choice = choices.preferences[preference.name].choice[preference.measures[0].answer]
        known = np.isfinite(choice + midpoint)
        if not known.any():
            raise InputError(f"The task of {preference.name} has no raw choice.")
        _require_variation(choice[known], preference)
        slope, constant = np.polyfit(choice[known], midpoint[known], 1)
        regressors[p] = np.where(known, constant + slope * choice, np.nan)
    return with_regressors(problem, regressors)


def left_out_problem(problem: Problem) -> Problem:
    """Without any term that has a preference in it."""
    if problem.outcome is None:
        raise InputError("The preference is the outcome, so it cannot be left out.")
    kept = np.flatnonzero(np.array(problem.multiplies) < 0)
    position = {int(old): new for new, old in enumerate(kept)}

    def narrowed(setting: Setting) -> Setting:
        inside = [k for k, column in enumerate(setting.columns) if column in position]
        if not inside:
            return Setting()
        return Setting(
            columns=[position[setting.columns[k]] for k in inside], x=setting.x[:, inside]
        )

    effects = [
        effect.model_copy(
            update={"before": narrowed(effect.before), "after": narrowed(effect.after)}
        )
        for effect in _ordinary_effects(problem)
    ]
    old = problem.regression
    regression = Regression(
        terms=[old.terms[j] for j in kept],
        x=old.x[:, kept],
        priors=[old.priors[j] for j in kept],
        centre=None if old.centre is None else old.centre[kept],
    )
    effects = [effect for effect in effects if effect.before.columns or effect.after.columns]
    groupings = [
        each.model_copy(update={"columns": [position.get(column, -1) for column in each.columns]})
        for each in _of_outcome(problem)
    ]
    return _ordinary(problem, regression, groupings, effects)


def with_regressors(problem: Problem, regressors: Mapping[int, Array]) -> Problem:
    """An ordinary regression on known regressors, by preference. People with NaN are left out."""
    stays = np.isfinite(sum(regressors.values(), np.zeros(len(problem.people))))
    if problem.explained is not None:
        problem, regressors = _with_known_outcome(problem, regressors[problem.explained]), {}
    outcome, old = problem.outcome, problem.regression
    assert outcome is not None
    rows = stays[outcome.person]
    person, multiplies = outcome.person[rows], np.array(problem.multiplies)
    if not stays.any():
        raise InputError("Nobody answered every task.")
    factor = np.ones((len(person), len(multiplies)))
    # For each column, whose regressor multiplies it (-1 for none), and to which power.
    count = len(problem.preferences)
    owner = np.array([*range(count), *problem.squares, -1])[multiplies]
    power = 1 + (multiplies >= count)
    for p, values in regressors.items():
        _require_variation(values[stays], problem.preferences[p])
        factor[:, owner == p] = values[person, None] ** power[owner == p]

    def scaled(setting: Setting) -> Setting:
        for p, value in setting.values.items():  # then it sets nothing else
            columns = np.flatnonzero(owner == p).tolist()
            regressor = _as_regressor(problem.preferences[p], np.array(value))
            return Setting(columns=columns, x=old.x[rows][:, columns] * regressor ** power[columns])
        x = setting.x[rows] if len(setting.x) > 1 else setting.x
        if (multiplies[setting.columns] >= 0).any():
            x = x * factor[:, setting.columns]
        return Setting(columns=setting.columns, x=x)

    def converted(effect: Effect) -> Effect:
        changes = {"rows": None if effect.rows is None else effect.rows[rows]}
        if effect.kind == "preference":
            columns = np.flatnonzero(owner == effect.preference).tolist()
            own, powers = regressors[effect.preference][person, None], power[columns]
            x = old.x[:, columns][rows] * powers * own ** (powers - 1)
            slopes = Setting(columns=columns, x=x)
            return effect.model_copy(update={**changes, "kind": "derivative", "after": slopes})
        sides = {"before": scaled(effect.before), "after": scaled(effect.after)}
        return effect.model_copy(update={**changes, **sides})

    kept = {
        "person": np.cumsum(stays)[person] - 1,
        "lower": outcome.lower[rows],
        "upper": outcome.upper[rows],
    }
    people = [name for name, stay in zip(problem.people, stays, strict=True) if stay]
    return _ordinary(
        problem.model_copy(update={"people": people, "outcome": outcome.model_copy(update=kept)}),
        old.model_copy(update={"x": old.x[rows] * factor}),
        [
            each.model_copy(update={"group": np.unique(each.group[rows], return_inverse=True)[1]})
            for each in _of_outcome(problem)
        ],
        [converted(e) for e in _ordinary_effects(problem) if e.rows is None or e.rows[rows].any()],
    )


def _with_known_outcome(problem: Problem, values: Array) -> Problem:
    """The mean of the preference that is the outcome, as a linear regression of these values."""
    assert problem.explained is not None
    preference = problem.preferences[problem.explained]
    mean, known = preference.mean, values[np.isfinite(values)]
    _require_variation(known, preference)
    # Priors move from the population's scale to that of the values, along a straight line.
    slope, shift = 1.0, 0.0
    if preference.regressor == "natural" and preference.scale != "identity":
        ends = np.quantile(known, [0.25, 0.75])
        scaled = to_population(preference.scale, ends)
        slope = natural_slope(preference.scale, scaled.mean(keepdims=True)).item()
        shift = ends.mean() - slope * scaled.mean()
    widening = max(abs(slope), known.std() / preference.sd_prior.scale)

    def moved(prior: Prior, factor: float = abs(slope), offset: float = 0) -> Prior:
        location = offset + factor * prior.location
        return Prior(location=location, scale=widening * prior.scale, df=prior.df)

    priors = [
        moved(prior, slope, shift * (term == "Intercept"))
        for term, prior in zip(mean.terms, mean.priors, strict=True)
    ]
    outcome = Outcome(
        name=preference.term,
        family="linear",
        person=np.arange(len(values)),
        lower=values,
        upper=values,
        sigma_prior=moved(preference.sd_prior),
    )
    groupings = [
        each.model_copy(update={"preference": None, "sd_priors": [*map(moved, each.sd_priors)]})
        for each in problem.groupings
        if each.preference == problem.explained
    ]
    return _ordinary(
        problem.model_copy(update={"outcome": outcome}),
        mean.model_copy(update={"priors": priors}),
        groupings,
        problem.effects,
    )


def _midpoints(preference: Preference, choices: RawChoices) -> Array:
    midpoint = choices.preferences[preference.name].midpoint[preference.measures[0].answer]
    return _as_regressor(preference, midpoint)


def _as_regressor(preference: Preference, natural: Array) -> Array:
    if preference.regressor == "natural":
        return natural
    return to_population(preference.scale, natural)


def _require_variation(values: Array, preference: Preference) -> None:
    if np.ptp(values) == 0:
        raise InputError(f"Everyone made the same choice in the task of {preference.name}.")


def _ordinary_effects(problem: Problem) -> list[Effect]:
    """A gap or an SD moves people within a population, which an ordinary regression lacks."""
    return [each for each in problem.effects if not (each.estimand.gap or each.after.sds)]


def _of_outcome(problem: Problem) -> list[Grouping]:
    return [each for each in problem.groupings if each.preference is None]


def _ordinary(
    problem: Problem, regression: Regression, groupings: list[Grouping], effects: list[Effect]
) -> Problem:
    return Problem(
        people=problem.people,
        outcome=problem.outcome,
        regression=regression,
        multiplies=[-1] * len(regression.terms),
        preferences=[],
        groupings=groupings,
        effects=[effect.model_copy(update={"by_category": False}) for effect in effects],
    )
