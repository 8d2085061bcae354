"""True values drawn from the priors that a study states, each under its parameter's own name."""

import re
from itertools import combinations

import numpy as np
from scipy import stats

from prefreg.errors import InputError
from prefreg.study.densities import Density, parse_prior
from prefreg.study.schema import Study

_ON_A_LOG = re.compile(r"^(mean|sd)\(log\((?:1 *- *)?(\w+)\)")
_POSITIVE = {"sd", "sigma", "df", "noise", "error_scale"}


def draw_truth(study: Study, rng: np.random.Generator) -> dict[str, float]:
    """One draw of every parameter that has a stated prior."""
    truth: dict[str, float] = {}
    for key, text in study.priors.items():
        name = _ON_A_LOG.sub(r"\1(\2", key)  # simulators name the bare preference
        prior = parse_prior(text)
        if prior.name == "flat":
            raise InputError(f"{study.name}: nothing can be drawn from the flat prior of {name}.")
        if name == "cor":
            truth |= _correlations(list(study.preferences), prior.shape, rng)
        elif name.startswith("cor("):
            sd = f"sd{name.removeprefix('cor')}"
            terms = [x.partition("):")[2] or "Intercept" for x in study.priors if x.startswith(sd)]
            truth |= _correlations(terms, prior.shape, rng, f"{name}:{{}},{{}}")
        elif name == "cut":
            cuts = sorted(_draw(prior, rng) for _ in (study.outcome.levels or [])[1:])
            truth |= {f"cut[{number}]": cut for number, cut in enumerate(cuts, 1)}
        else:
            truth[name] = _draw(prior, rng, _range(name, study))
    return truth


def _range(name: str, study: Study) -> tuple[float, float]:
    kind = name.partition("(")[0]
    if kind == "careless":  # a list has one share, and other tasks three
        return 0, 1 / 3 if f"{name.rpartition(':')[0]}:lowest" in study.priors else 1 / 2
    return 0 if kind in _POSITIVE else -np.inf, np.inf


def _draw(
    prior: Density, rng: np.random.Generator, within: tuple[float, float] = (-np.inf, np.inf)
) -> float:
    is_beta = prior.name == "beta"
    law = (
        stats.beta(prior.a, prior.b) if is_beta else stats.t(prior.df, prior.location, prior.scale)
    )
    return float(law.ppf(rng.uniform(*law.cdf(within))))


def _correlations(
    names: list[str], shape: float, rng: np.random.Generator, named: str = "cor({},{})"
) -> dict[str, float]:
    """The correlations of a Wishart matrix follow an LKJ distribution."""
    matrix = stats.wishart.rvs(2 * shape + len(names) - 1, np.eye(len(names)), random_state=rng)
    return {
        named.format(names[a], names[b]): matrix[a, b] / np.sqrt(matrix[a, a] * matrix[b, b])
        for a, b in combinations(range(len(names)), 2)
    }
