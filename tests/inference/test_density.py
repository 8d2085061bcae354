"""The Stan program's log density against SciPy's distributions and adaptive quadrature."""

from dataclasses import replace

import numpy as np
import pytest
from cmdstanpy import CmdStanModel
from scipy import integrate, special, stats

from prefreg.inference.engine import Engine
from prefreg.inference.joint import Draws, Joint
from prefreg.inference.methods import Method
from prefreg.inference.program import executable
from prefreg.inference.refinement import refine, starting_density
from prefreg.inference.tuning import rough_plan
from prefreg.model.problem import Prior

MISTAKES = {"mistake_prior": Prior(scale=0.2)}
CASES = {
    "logit": {},
    "probit": {"family": "probit"},
    "approximate probit": {"family": "probit_approx"},
    "ordered logit": {"family": "ordered_logit"},
    "ordered probit": {"family": "ordered_probit"},
    "linear": {"family": "linear"},
    "interval": {"family": "interval"},
    "log scale": {"preferences": [{"scale": "log"}]},
    "log regressor": {"preferences": [{"scale": "log1m", "regressor": "population"}]},
    "no Jacobian": {"preferences": [{"scale": "log", "jacobian": False}]},
    "Student-t": {"df_prior": Prior()},
    "mistakes": {"preferences": [MISTAKES]},
    "repeated rows and an interaction": {"rounds": 6, "interaction": True, "people": 6},
    "covariates in millions": {"unit": 1e6},
}
HOSTILE = {
    "intervals far in a tail": ({"family": "probit"}, {"mean(r)": -20, "sd(r)": 0.5}),
    "a narrow population": ({}, {"mean(r)": 2, "mean(r):female": 0, "sd(r)": 0.03}),
    "degrees of freedom near 1": ({"df_prior": Prior()}, {"df": 0.9}),
    "a large coefficient": ({}, {"r": 25}),
    "outcomes far in a tail": ({"family": "probit"}, {"Intercept": -45}),
    "bounds far in a tail": ({"family": "interval"}, {"Intercept": 50, "r": 0.01}),
}


def log_prior(problem, named):
    priors = dict(zip(problem.regression.terms, problem.regression.priors, strict=True))
    priors |= {name: problem.outcome.cutpoint_prior for name in named if name.startswith("cut")}
    priors |= {"mean(r)": Prior(), "mean(r):female": Prior(), "sd(r)": Prior(df=3)}
    priors |= {"sigma": Prior(), "df": Prior(), "mistakes(r)": MISTAKES["mistake_prior"]}
    return sum(
        stats.t.logpdf(value, min(priors[name].df, 1e12), scale=priors[name].scale)
        for name, value in named.items()
    )


def log_normal_mass(low, high):
    low, high = (-high, -low) if low > 0 else (low, high)
    return special.logsumexp([special.log_ndtr(high), special.log_ndtr(low)], b=[1, -1])


def log_outcome(outcome, row, eta, named):
    low, high, sigma = outcome.lower[row], outcome.upper[row], named.get("sigma", 1)
    if outcome.levels:
        cuts = [value for name, value in named.items() if name.startswith("cut")] or [0]
        low, high = [-np.inf, *cuts, np.inf][int(low) : int(low) + 2]
    low, high = (low - eta) / sigma, (high - eta) / sigma
    if low == high:
        return -(low**2) / 2 - np.log(sigma)
    if outcome.family == "probit_approx":
        low, high = (0.07056 * end**3 + 1.5976 * end for end in (low, high))
    elif "logit" not in outcome.family:
        return log_normal_mass(low, high)
    low, high = (-high, -low) if low > 0 else (low, high)
    return np.log(special.expit(high) - special.expit(low))


def log_person(problem, person, named):
    (preference,), regression = problem.preferences, problem.regression
    mean = named["mean(r)"] + named["mean(r):female"] * preference.mean.x[person, 1]
    sd, df, rate = named["sd(r)"], named.get("df"), named.get("mistakes(r)", 0)
    at_centre = stats.t.logpdf(0, df or 1e12, scale=sd)
    coefficients = np.array([named[term] for term in regression.terms])

    def log_integrand(z):
        natural = {"identity": z, "log": np.exp(z), "log1m": 1 - np.exp(z)}[preference.scale]
        regressor = natural if preference.regressor == "natural" else z
        square = ((z - mean) / sd) ** 2
        total = at_centre - ((df + 1) * np.log1p(square / df) if df else square) / 2
        for row in np.flatnonzero(problem.outcome.person == person):
            x = regression.x[row] * np.where(np.array(problem.multiplies) == 0, regressor, 1)
            total += log_outcome(problem.outcome, row, x @ coefficients, named)
        return total + (0 if preference.jacobian else z)

    terms = []
    answer = preference.answer[person]
    for cell in np.flatnonzero(preference.cell_answer == answer):
        ends = np.array([preference.lower[cell], preference.upper[cell]])
        ends = {"identity": ends, "log": np.log(ends), "log1m": np.log(1 - ends)}
        low, high = sorted(ends[preference.scale])
        if not df:
            nearest = np.clip(mean, low, high)
            low, high = max(low, nearest - 50 * sd), min(high, nearest + 50 * sd)
        grid = np.linspace(max(low, -50), min(high, 50), 25)
        heights = [log_integrand(z) for z in grid]
        peak, top = grid[np.nanargmax(heights)], np.nanmax(heights)
        mass = sum(
            integrate.quad(lambda z, top=top: np.exp(log_integrand(z) - top), *part, epsrel=1e-7)[0]
            for part in ((low, peak), (peak, high))
        )
        wrong, rows = preference.mistakes[cell], preference.answered_rows[answer]
        terms.append(top + np.log(mass * rate**wrong * (1 - rate) ** (rows - wrong)))
    return special.logsumexp(terms)


@np.errstate(all="ignore")
def log_posterior(problem, layout, width, free):
    def constrain(point):
        return layout.constrain(point[None], width)[0]

    named = dict(zip([p.name for p in layout.parameters], constrain(free), strict=True))
    steps = 1e-5 * np.eye(len(free))
    jacobian = np.linalg.slogdet([constrain(free + s) - constrain(free - s) for s in steps])[1]
    people = range(len(problem.people))
    return jacobian + log_prior(problem, named) + sum(log_person(problem, i, named) for i in people)


def engine_at(problem, folder, method=Method.NONE, stated=()):
    """An engine centred on the stated values, and three points nearby."""
    joint = Joint(problem)
    plan = rough_plan(joint, method)
    theta = joint.layout.constrain(plan.centre[None], plan.width)
    names = [parameter.name for parameter in joint.layout.parameters]
    for name, value in dict(stated).items():
        theta[0, names.index(name)] = value
    width = np.where(np.array(names) == "r", 0.2 if problem.df_prior else np.inf, np.inf)
    plan = replace(plan, width=width, centre=joint.layout.unconstrain(theta, width)[0])
    size = len(names) + len(plan.person_scale)
    raw = np.random.default_rng(0).normal(size=(3, size)) * (0.05 if stated else 0.7)
    free = plan.centre + raw[:, : len(names)] @ plan.whitening.T
    if method is Method.NONE:
        draws = Draws(joint.layout.constrain(free, plan.width))
        plan = replace(
            plan, rule=refine(joint, draws, starting_density(joint, plan.effect_in_nodes), 1e-4)[0]
        )
    return Engine(CmdStanModel(exe_file=executable()), folder, joint, plan), raw, free


@pytest.mark.parametrize(
    ("keys", "stated"),
    [*((keys, {}) for keys in CASES.values()), *HOSTILE.values()],
    ids=[*CASES, *HOSTILE],
)
def test_the_integrated_density_is_scipys(simulated, tmp_path, keys, stated):
    problem = simulated(**{"people": 8} | keys)
    engine, raw, free = engine_at(problem, tmp_path, stated=stated)
    expected = [
        log_posterior(problem, engine.joint.layout, engine.plan.width, point) for point in free
    ]
    assert np.diff(engine.log_density(raw)[0]) == pytest.approx(np.diff(expected), abs=1e-3)


GRADIENTS = CASES | {
    "two preferences": {"preferences": [MISTAKES, {"scale": "log"}], "df_prior": Prior()},
    "three preferences": {"preferences": [{}, {"scale": "log"}, {}], "people": 6},
    "random effect": {"family": "ordered_logit", "rounds": 4, "effect_sd": 1},
    "linear random effect": {"family": "linear", "rounds": 4, "effect_sd": 1},
}


@pytest.mark.parametrize(
    ("case", "method"),
    [(case, Method.NONE) for case in GRADIENTS if case != "linear random effect"]
    + [(case, Method.RANDOM_EFFECT) for case in GRADIENTS if "random effect" in case]
    + [(case, Method.ALL) for case in GRADIENTS if case not in ("mistakes", "two preferences")],
)
def test_the_written_out_gradient_is_the_densitys(simulated, tmp_path, case, method):
    engine, raw, _ = engine_at(simulated(**GRADIENTS[case]), tmp_path, method)
    steps = 1e-4 * np.eye(engine.size)
    values, gradients = engine.log_density(np.vstack([raw[:1], raw[0] + steps, raw[0] - steps]))
    above, below = values[1:].reshape(2, -1)
    assert gradients[0] == pytest.approx((above - below) / 2e-4, rel=1e-5, abs=1e-5)
