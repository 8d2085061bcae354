"""The Stan program's log density against SciPy's distributions and adaptive quadrature."""

import re
import shutil
from collections import defaultdict
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from cmdstanpy import CmdStanModel
from scipy import integrate, special, stats

from prefreg.inference import program
from prefreg.inference.adaptation import rough_tuning
from prefreg.inference.engine import Engine
from prefreg.inference.joint import Joint
from prefreg.inference.methods import Method
from prefreg.inference.refinement import log_marginals, refine, starting_density
from prefreg.model.problem import Prior

MISTAKES = {"mistakes": True}
FIXED, IN_NODES = Method(), Method(effect_in_nodes=True)
FOLLOW, SAMPLED = Method(follow=True), Method(sampled=True)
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
    "careless answers": {"preferences": [{"careless": True, "scale": "log1m"}]},
    "a stated reliability": {"family": "linear", "preferences": [{"reliability": 0.6}]},
    "noise and heavy tails": {"df_prior": Prior(), "preferences": [{"reliability": 0.8}]},
    "two measures, one careless": {"preferences": [{"second": True, "careless": True}]},
    "a square": {"squares": [0]},
    "repeated rows and an interaction": {"rounds": 6, "interaction": True, "people": 6},
    "covariates in millions": {"unit": 1e6},
}
HOSTILE = {
    "a list with next to no errors": ({"preferences": [MISTAKES]}, {"error_scale(r)": 0.051}),
    "next to no noise": ({"preferences": [{"second": True}]}, {"noise(r,task)": 0.06}),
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
    priors = defaultdict(Prior, priors)
    return sum(
        stats.beta.logpdf(value, 2, 20)
        if name.startswith("careless")
        else stats.t.logpdf(value, min(priors[name].df, 1e12), scale=priors[name].scale)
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


def on_scale(task, natural):
    return {"identity": natural, "log": np.log(natural), "log1m": np.log(1 - natural)}[task.scale]


def interval_of(task, person):
    answer = task.answer[person]
    return sorted(on_scale(task, np.array([task.lower[answer], task.upper[answer]])))


def answer_chance(preference, task, person, z, named):
    label = f"r,{task.name}" if len(preference.measures) > 1 else "r"
    shown = named.get(f"shift({label})", 0) + named.get(f"loading({label})", 1) * z
    stated = named["sd(r)"] * np.sqrt(1 / (preference.reliability or 1) - 1)
    noise, (low, high) = named.get(f"noise({label})", stated), interval_of(task, person)
    if task.rows:
        choices, errors = task.rows.choices[task.answer[person]], np.linspace(-7, 7, 141)
        margins = (shown + noise * errors)[:, None] - task.rows.cutoffs
        rows = special.expit(choices * margins / named[f"error_scale({label})"])[:, choices != 0]
        chance = np.average(rows.prod(axis=1), weights=np.exp(-(errors**2) / 2))
    elif noise:
        chance = np.exp(log_normal_mass((low - shown) / noise, (high - shown) / noise))
    else:
        chance = low <= z <= high
    if not task.careless:
        return chance
    shares = np.array([named[f"careless({label}):{kind}"] for kind in task.careless.kinds])
    return (1 - shares.sum()) * chance + shares @ task.careless.chances[task.answer[person]]


def log_person(problem, person, named):
    (preference,), regression = problem.preferences, problem.regression
    mean = named["mean(r)"] + named["mean(r):female"] * preference.mean.x[person, 1]
    sd, df, first = named["sd(r)"], named.get("df"), preference.measures[0]
    at_centre = stats.t.logpdf(0, df or 1e12, scale=sd)
    coefficients = np.array([named[term] for term in regression.terms])

    def log_integrand(z):
        natural = {"identity": z, "log": np.exp(z), "log1m": 1 - np.exp(z)}[preference.scale]
        regressor = natural if preference.regressor == "natural" else z
        square = ((z - mean) / sd) ** 2
        total = at_centre - ((df + 1) * np.log1p(square / df) if df else square) / 2
        for row in np.flatnonzero(problem.outcome.person == person):
            x = regression.x[row] * regressor ** (1.0 + np.array(problem.multiplies))
            total += log_outcome(problem.outcome, row, x @ coefficients, named)
        for task in preference.measures:
            total += np.log(answer_chance(preference, task, person, z, named))
        return total + (0 if preference.jacobian else z)

    terms, edges = [], interval_of(first, person)
    if first.careless or first.noise or preference.reliability:
        edges = np.unique([-np.inf, *edges, np.inf])
    for low, high in pairwise(edges):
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
        terms.append(top + np.log(mass))
    return special.logsumexp(terms)


@np.errstate(all="ignore")
def log_posterior(problem, layout, width, free):
    def constrain(point):
        return layout.constrain(point[None], width)[0]

    names = [re.sub(r"log\((1 - )?r\)", "r", p.name) for p in layout.parameters]
    named = dict(zip(names, constrain(free), strict=True))
    steps = 1e-5 * np.eye(len(free))
    jacobian = np.linalg.slogdet([constrain(free + s) - constrain(free - s) for s in steps])[1]
    people = range(len(problem.people))
    return jacobian + log_prior(problem, named) + sum(log_person(problem, i, named) for i in people)


def tuning_at(problem, method=FIXED, stated=()):
    """A tuning centred on the stated values, and three raw points nearby."""
    joint = Joint(problem)
    tuning = rough_tuning(joint, method)
    theta = joint.layout.constrain(tuning.centre[None], tuning.width)
    names = [parameter.name for parameter in joint.layout.parameters]
    for name, value in dict(stated).items():
        theta[0, names.index(name)] = value
    width = np.where(np.array(names) == "r", 0.2 if problem.df_prior else np.inf, np.inf)
    tuning = replace(tuning, width=width, centre=joint.layout.unconstrain(theta, width)[0])
    raw = np.random.default_rng(0).normal(size=(3, tuning.size)) * (0.05 if stated else 0.7)
    if not method.sampled:
        least = starting_density(joint, method.effect_in_nodes)
        tuning = replace(tuning, rule=refine(tuning.draws(raw), least, 1e-4)[0])
    return tuning, raw


def stan_density(tuning, raw, folder, executable=None):
    model = CmdStanModel(exe_file=executable or program.executable())
    return Engine(model, folder, tuning).log_density(raw)


@pytest.mark.parametrize(
    ("keys", "stated"),
    [*((keys, {}) for keys in CASES.values()), *HOSTILE.values()],
    ids=[*CASES, *HOSTILE],
)
def test_the_integrated_density_is_scipys(simulated, tmp_path, keys, stated):
    problem = simulated(**{"people": 8} | keys)
    tuning, raw = tuning_at(problem, stated=stated)
    free = tuning.centre + raw @ tuning.whitening.T
    expected = [log_posterior(problem, tuning.joint.layout, tuning.width, point) for point in free]
    found = stan_density(tuning, raw, tmp_path)[0]
    assert np.diff(found) == pytest.approx(np.diff(expected), abs=1e-3)


def test_a_list_with_noise_too_is_scipys_to_within_its_grid(simulated, tmp_path):
    problem = simulated(people=4, preferences=[MISTAKES | {"reliability": 0.7}])
    tuning, raw = tuning_at(problem)
    free = tuning.centre + raw @ tuning.whitening.T
    expected = [log_posterior(problem, tuning.joint.layout, tuning.width, point) for point in free]
    found = stan_density(tuning, raw, tmp_path)[0]
    assert np.diff(found) == pytest.approx(np.diff(expected), abs=0.005)


def test_a_linear_panel_with_slopes_and_sessions_is_multivariate_normal(simulated, tmp_path):
    keys = {"rounds": 4, "effect_sd": 1, "own_slopes": True, "interaction": True}
    problem = simulated("linear", people=6, shared={"session": 2}, groups_in_mean=3, **keys)
    tuning, raw = tuning_at(problem, FOLLOW)
    layout, (preference,), x = tuning.joint.layout, problem.preferences, problem.regression.x
    (task,), names = preference.measures, [each.name for each in layout.parameters]

    def sampled(point):
        draws = tuning.draws(point[None])
        return np.r_[layout.reported(draws.theta)[0], draws.shared[:, 0]]

    def log_density(point):
        named = dict(zip(names, sampled(point), strict=False))
        session, lab = np.split(sampled(point)[len(names) :], [2])
        steps = 1e-5 * np.eye(len(point))
        total = np.linalg.slogdet([sampled(point + s) - sampled(point - s) for s in steps])[1]
        rho = named.pop("cor(person):Intercept,x")
        total += np.log(1 - rho**2) + stats.t.logpdf(named["sd(r)"], 3)
        total += sum(
            stats.norm.logpdf(value, scale=2 if name in problem.regression.terms else 1)
            for name, value in named.items()
            if name != "sd(r)"
        )
        total += stats.norm.logpdf(session, scale=named["sd(session)"]).sum()
        total += stats.norm.logpdf(lab, scale=named["sd(r|lab)"]).sum()
        sds = np.array([named["sd(person)"], named["sd(person):x"]])
        beta = np.array([named[term] for term in problem.regression.terms])
        for i in range(6):
            rows = problem.outcome.person == i
            z = np.c_[np.ones(4), x[rows, 1] - 0.2] * sds
            errors = stats.multivariate_normal(
                cov=z @ [[1, rho], [rho, 1]] @ z.T + named["sigma"] ** 2 * np.eye(4)
            )
            mean = named["mean(r)"] + named["mean(r):female"] * (i % 2) + lab[i // 2]

            def density(r, i=i, rows=rows, errors=errors, mean=mean):
                eta = x[rows] * np.where(np.array(problem.multiplies) == 0, r, 1) @ beta
                residual = problem.outcome.lower[rows] - eta - session[i // 3]
                return errors.pdf(residual) * stats.norm.pdf(r, mean, named["sd(r)"])

            ends = task.lower[task.answer[i]], task.upper[task.answer[i]]
            total += np.log(integrate.quad(density, *ends, epsabs=0, epsrel=1e-6)[0])
        return total

    found = stan_density(tuning, raw, tmp_path)[0]
    assert np.diff(found) == pytest.approx(np.diff([log_density(point) for point in raw]), abs=1e-3)


PANEL = {"family": "ordered_logit", "rounds": 4, "effect_sd": 1}
GROUPED = PANEL | {"own_slopes": True, "shared": {"session": 2, "pair": 6}, "groups_in_mean": 3}
GRADIENTS = {
    **{f"{case}, integrated": (keys, FIXED) for case, keys in CASES.items()},
    **{f"{case}, sampled": (keys, SAMPLED) for case, keys in CASES.items() if case != "mistakes"},
    "two preferences": ({"preferences": [MISTAKES, {"scale": "log"}], "df_prior": Prior()}, FIXED),
    "a noisy list, sampled": ({"preferences": [MISTAKES | {"second": True}]}, SAMPLED),
    "careless twice, sampled": ({"preferences": [{"careless": True}] * 2}, SAMPLED),
    "groups, careless": (GROUPED | {"preferences": [{"careless": True}], "squares": [0]}, FOLLOW),
    "three preferences": ({"preferences": [{}, {"scale": "log"}, {}], "people": 6}, SAMPLED),
    "effect in the nodes": (PANEL | {"shared": {"session": 3}}, IN_NODES),
    "a long panel": ({"rounds": 400, "people": 3, "effect_sd": 1}, FIXED),
    "groups": (GROUPED, FIXED),
    "groups, followed": (GROUPED | {"family": "interval", "interaction": True}, FOLLOW),
    "groups, linear": (GROUPED | {"family": "linear"}, FOLLOW),
    "groups, sampled": (GROUPED, Method(sampled=True, follow=True)),
}


@pytest.mark.parametrize("case", GRADIENTS)
def test_the_written_out_gradient_is_the_densitys(simulated, tmp_path, case):
    keys, method = GRADIENTS[case]
    tuning, raw = tuning_at(simulated(**keys), method)
    steps = 1e-4 * np.eye(tuning.size)
    points = np.vstack([raw[:1], raw[0] + steps, raw[0] - steps])
    values, gradients = stan_density(tuning, points, tmp_path)
    above, below = values[1:].reshape(2, -1)
    assert gradients[0] == pytest.approx((above - below) / 2e-4, rel=1e-5, abs=1e-5)


@pytest.mark.parametrize(
    "case", [case for case in GRADIENTS if "groups" in case or "sampled" in case]
)
def test_numpy_weighs_peoples_own_parameters_as_stan_does(simulated, tmp_path, case):
    keys, method = GRADIENTS[case]
    tuning, raw = tuning_at(simulated(**keys), method)
    # NumPy's densities leave out what depends on the parameters and the shared effects alone.
    shared = np.arange(tuning.joint.shared_effects) + tuning.typical.size * method.sampled
    common = np.r_[: len(tuning.centre), len(tuning.centre) + shared]
    raw[:, common] = raw[0, common]
    expected = log_marginals(tuning.rule, tuning.draws(raw)).sum(axis=0)
    found = stan_density(tuning, raw, tmp_path)[0]
    assert np.diff(found) == pytest.approx(np.diff(expected), abs=1e-4)


@pytest.mark.slow
def test_the_written_out_gradient_is_autodiffs(simulated, tmp_path, monkeypatch):
    """With a header that keeps the gradient, the same sum is differentiated by Stan itself."""
    written_out = program.executable()
    sources = shutil.copytree(program.SOURCES, tmp_path / "stan")
    header = sources / program.HEADER
    header.write_text(header.read_text().replace("stan::math::value_of(x)", "x"))
    monkeypatch.setattr(program, "SOURCES", sources)
    autodiff = program.executable()
    assert autodiff != written_out
    for case, (keys, method) in GRADIENTS.items():
        tuning, raw = tuning_at(simulated(**keys), method)
        ours, stans = (
            stan_density(tuning, raw, tmp_path, each) for each in (written_out, autodiff)
        )
        assert ours[0] == pytest.approx(stans[0], rel=1e-10), case
        assert ours[1] == pytest.approx(stans[1], rel=1e-7, abs=1e-8), case


def test_the_limit_on_a_funnels_gradient_changes_nothing_else(simulated, tmp_path):
    free, raw = tuning_at(simulated(people=40, df_prior=Prior()))
    limited = replace(free, force_limit=0.01)
    (value, gradient), (same_value, less) = (
        stan_density(t, raw, tmp_path) for t in (free, limited)
    )
    assert same_value == pytest.approx(value, rel=1e-12)
    # By unconstrained parameter. What is left on the slope is its prior's and its Jacobian's.
    flat = stan_density(replace(free, force_limit=0), raw, tmp_path)[1]
    unwhiten, slope = np.linalg.inv(free.whitening), np.isfinite(free.width)
    before, after = ((each - flat) @ unwhiten for each in (gradient, less))
    limit = 0.01 * np.linalg.norm(unwhiten, axis=0)[slope]
    assert (np.abs(before[:, slope]) > 2 * limit).all()
    assert after[:, slope] == pytest.approx(limit * np.sign(before[:, slope]), rel=0.1)
    assert np.c_[before[:, ~slope], after[:, ~slope]] == pytest.approx(0, abs=1e-8)
