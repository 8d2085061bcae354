"""Small simulated problems, made without the task or design code."""

import numpy as np
import pytest

from prefreg.model.estimand import Estimand
from prefreg.model.problem import (
    Careless,
    Effect,
    Grouping,
    ListRows,
    Loading,
    Measure,
    NoiseScale,
    Outcome,
    Preference,
    Prior,
    Problem,
    Regression,
    Setting,
)

EDGES = {
    "identity": [-np.inf, -0.5, 0.15, 0.4, 0.7, 1.4, np.inf],
    "log": [0, 0.3, 0.7, 1.2, 2.5, np.inf],
    "log1m": [-np.inf, -2, -0.5, 0.2, 0.6, 1],
}
SCALE = NoiseScale(prior=Prior(), least=0.05, start=0.3)
SHARE = Prior(scale=np.inf, shapes=(2, 20))


def _second_measure(value, rng):
    """On a log scale, with its own shift, loading and noise. The first person lacks it."""
    edges = np.array(EDGES["log"])
    cell = np.searchsorted(edges, np.exp(rng.normal(0.8 * value - 0.4, 0.4))) - 1
    seen, answer = np.unique(np.r_[-1, cell[1:]], return_inverse=True)
    return Measure(
        name="other",
        scale="log",
        answer=answer,
        lower=np.where(seen < 0, 0, edges[seen]),
        upper=np.where(seen < 0, np.inf, edges[seen + 1]),
        noise=SCALE,
        loading=Loading(shift_prior=Prior(), loading_prior=Prior(), centre=None, start=(-0.4, 0.8)),
    )


def _preference(name, female, rng, scale="identity", regressor="natural", edges=None, **keys):
    value = (
        keys.pop("mean", 0.3) + 0.3 * female + keys.pop("sd", 0.7) * rng.normal(size=len(female))
    )
    natural = {"identity": value, "log": np.exp(value), "log1m": 1 - np.exp(value)}[scale]
    edges = np.array(edges or EDGES[scale], float)
    seen, answer = np.unique(np.searchsorted(edges, natural) - 1, return_inverse=True)
    rows = careless = None
    if keys.pop("mistakes", False):
        choices = np.where(np.arange(len(edges) - 2) < seen[:, None], 1, -1)
        choices[0, -2:] = 1, 0  # someone switches back, and leaves a row blank
        rows = ListRows(cutoffs=edges[1:-1], choices=choices, scale=SCALE)
        coins = 0.5 ** np.abs(choices).sum(axis=1, keepdims=True)
        careless = Careless(kinds=["random"], chances=coins, priors=[SHARE])
    if keys.pop("careless", False):
        chances = np.c_[seen == 0, seen == len(edges) - 2, 0 * seen + 1 / (len(edges) - 1)]
        careless = Careless(kinds=["low", "high", "random"], chances=chances, priors=[SHARE] * 3)
    second = keys.pop("second", False)
    measures = [
        Measure(
            name="task",
            scale=scale,
            answer=answer,
            lower=edges[seen],
            upper=edges[seen + 1],
            rows=rows,
            careless=careless,
            noise=SCALE if second else None,
        )
    ]
    if second:
        measures.append(_second_measure(value, rng))
    preference = Preference(
        name=name,
        scale=scale,
        regressor=regressor,
        term=name,
        measures=measures,
        limits=(edges[0], edges[-1]),
        mean=Regression(
            terms=["Intercept", "female"], x=np.c_[female**0, female], priors=[Prior()] * 2
        ),
        sd_prior=Prior(df=3),
        **keys,
    )
    return preference, natural if regressor == "natural" else value


def _outcome(family, person, eta, rng):
    noise = rng.logistic(size=len(eta)) if "logit" in family else rng.normal(size=len(eta))
    latent = eta + noise
    if family == "linear":
        return Outcome(name="y", family=family, person=person, lower=latent, upper=latent)
    if family == "interval":  # censored above, rounded below zero, and exact in between
        lower = np.where(latent < 0, np.floor(latent), np.minimum(latent, 1.5))
        upper = np.where(latent < 0, lower + 1, np.where(latent > 1.5, np.inf, latent))
        return Outcome(name="y", family=family, person=person, lower=lower, upper=upper)
    cuts = [-0.5, 0.4, 1.2] if "ordered" in family else [0]
    category, scores = np.searchsorted(cuts, latent), list(range(len(cuts) + 1))
    return Outcome(
        name="y",
        family=family,
        person=person,
        lower=category,
        upper=category,
        levels=[str(score) for score in scores],
        scores=scores,
        cutpoint_prior=Prior(scale=3),
    )


def _simulated(
    family="logit", people=12, rounds=1, preferences=({},), slope=0.8, effect_sd=None, **keys
):
    rng = np.random.default_rng(people)
    female = (np.arange(people) % 2).astype(float)
    person = np.arange(people).repeat(rounds)
    made = [_preference("rdq"[p], female, rng, **own) for p, own in enumerate(preferences)]
    unit = keys.pop("unit", 1)
    columns = {"female": female[person], "x": unit * rng.integers(-1, 2, len(person))}
    eta = -0.5 * columns["female"] + 0.4 * columns["x"] / unit
    eta += (effect_sd or 0) * rng.normal(size=people)[person]
    groupings = []
    if effect_sd:
        terms = {"columns": [-1, 1], "origins": [0, 0.2], "blocks": [0, 0]}
        terms = terms if keys.pop("own_slopes", False) else {}
        priors = [Prior()] * (1 + bool(terms))
        groupings += [
            Grouping(name="person", group=person, is_person=True, sd_priors=priors, **terms)
        ]
        eta += bool(terms) * 0.5 * rng.normal(size=people)[person] * columns["x"]
    for name, count in keys.pop("shared", {}).items():  # nested if one count divides another
        groupings += [Grouping(name=name, group=person * count // people, sd_priors=[Prior()])]
        eta += 0.5 * rng.normal(size=count)[groupings[-1].group]
    if count := keys.pop("groups_in_mean", 0):
        group = np.arange(people) * count // people
        groupings += [Grouping(name="r|lab", group=group, preference=0, sd_priors=[Prior()])]
    multiplies = [-1, -1]
    for p, (preference, regressor) in enumerate(made):
        columns[preference.name] = np.ones(len(person))
        multiplies.append(p)
        eta += slope * regressor[person]
    if keys.pop("interaction", False):
        columns["r:x"] = columns["x"]
        multiplies.append(0)
    if keys.get("squares"):
        columns["I(r**2)"] = np.ones(len(person))
        multiplies.append(len(made))
    if "ordered" not in family:
        columns["Intercept"] = np.ones(len(person))
        multiplies.append(-1)
    scale = keys.pop("prior_scale", 2)
    priors = [Prior(scale=scale / (unit if term == "x" else 1)) for term in columns]
    settings = [Setting(columns=[0], x=[[value]]) for value in (0, 1)]
    effects = [
        Effect(
            estimand=Estimand(variable="female"),
            kind="contrast",
            before=settings[0],
            after=settings[1],
        )
    ]
    effects += [
        Effect(estimand=Estimand(variable="r"), kind="preference", by_category="ordered" in family)
    ][: len(made)]
    return Problem(
        people=[str(number) for number in range(people)],
        outcome=_outcome(family, person, eta, rng),
        regression=Regression(
            terms=list(columns), x=np.column_stack(list(columns.values())), priors=priors
        ),
        multiplies=multiplies,
        preferences=[preference for preference, _ in made],
        groupings=groupings,
        effects=effects,
        **keys,
    )


@pytest.fixture(scope="session")
def simulated():
    """Makes a problem with the true coefficients female -0.5, x 0.4 and `slope`."""
    return _simulated
