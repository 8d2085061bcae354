"""The parameter vector: its pieces, names, constraints and priors, in the Stan program's order."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from scipy.special import expit, logit

from prefreg.inference.funnel import Funnel
from prefreg.model.problem import Floats, Prior, Problem, Regression

PIECES = ("coefficient", "cut", "sigma", "effect_sd", "mean", "sd", "partial", "df", "mistakes")


class Kind(IntEnum):
    """How an unconstrained number becomes a parameter; see stan/functions/parameters.stan."""

    FREE = 1
    POSITIVE = 2
    INCREASING = 3
    CORRELATION = 4
    BELOW_HALF = 5
    FUNNEL = 6


@dataclass(frozen=True)
class Parameter:
    """One element of the vector."""

    name: str
    piece: str
    kind: Kind
    prior: Prior
    preference: int = -1  # whose population mean or error rate it belongs to
    lkj_power: float = 0.0


class Layout:
    """Reads draws of shape (draws, parameters)."""

    def __init__(self, problem: Problem) -> None:
        self.parameters = _outcome_parameters(problem) + _population_parameters(problem)
        self.kind = np.array([parameter.kind for parameter in self.parameters])
        self.owner = np.array([parameter.preference for parameter in self.parameters])
        pieces = np.array([parameter.piece for parameter in self.parameters])
        self.at = {piece: np.flatnonzero(pieces == piece) for piece in PIECES}
        self.prior_scale = np.array([parameter.prior.scale for parameter in self.parameters])
        self.size = len(self.parameters)
        self.prior_view = self._prior_view(problem)

    def means_of(self, preference: int) -> np.ndarray:
        """Where the coefficients of one preference's population mean are."""
        return self.at["mean"][self.owner[self.at["mean"]] == preference]

    def constrain(self, free: Floats, width: Floats) -> Floats:
        """Parameters from unconstrained numbers. A free one with a finite width is a funnel."""
        value = free.copy()
        for i, kind in enumerate(self.kinds(width)):
            if kind in (Kind.POSITIVE, Kind.INCREASING):
                value[:, i] = np.exp(free[:, i]) + (kind == Kind.INCREASING) * value[:, i - 1]
            elif kind == Kind.CORRELATION:
                value[:, i] = np.tanh(free[:, i])
            elif kind == Kind.BELOW_HALF:
                value[:, i] = expit(free[:, i]) / 2
            elif kind == Kind.FUNNEL:
                value[:, i] = Funnel(width[i], self.prior_scale[i]).value(free[:, i])
        return value

    def unconstrain(self, value: Floats, width: Floats) -> Floats:
        """The inverse of `constrain`, kept finite where a printed draw lies on a bound."""
        free = value.copy()
        for i, kind in enumerate(self.kinds(width)):
            if kind in (Kind.POSITIVE, Kind.INCREASING):
                gap = value[:, i] - (kind == Kind.INCREASING) * value[:, i - 1]
                free[:, i] = np.log(np.where(gap > 0, gap, 1e-9))
            elif kind == Kind.CORRELATION:
                free[:, i] = np.arctanh(value[:, i] * (1 - 1e-12))
            elif kind == Kind.BELOW_HALF:
                free[:, i] = logit(2 * value[:, i] * (1 - 1e-12))
            elif kind == Kind.FUNNEL:
                free[:, i] = Funnel(width[i], self.prior_scale[i]).free(value[:, i])
        return free

    def kinds(self, width: Floats) -> np.ndarray:
        """Each parameter's constraint, with the funnels that `width` marks."""
        return np.where(np.isfinite(width), Kind.FUNNEL, self.kind)

    def cholesky(self, theta: Floats) -> Floats:
        """The population's scale matrix as a Cholesky factor, of shape (draws, P, P)."""
        rest = theta[:, self.at["sd"]].copy()
        count = rest.shape[1]
        factor = np.zeros((len(theta), count, count))
        for at, (a, b) in zip(self.at["partial"], _pairs(count), strict=True):
            factor[:, a, b] = rest[:, a] * theta[:, at]
            rest[:, a] *= np.sqrt(np.maximum(1 - theta[:, at] ** 2, 1e-16))
        factor[:, range(count), range(count)] = rest
        return factor

    def reported(self, theta: Floats) -> Floats:
        """The same draws with correlations in place of partial correlations."""
        factor = self.cholesky(theta) / theta[:, self.at["sd"], None]
        shown = theta.copy()
        for at, (a, b) in zip(self.at["partial"], _pairs(factor.shape[1]), strict=True):
            shown[:, at] = (factor[:, a] * factor[:, b]).sum(axis=1)
        return shown

    def _prior_view(self, problem: Problem) -> Floats:
        """Row i is the combination of parameters that prior i is about."""
        view = np.eye(self.size)
        regressions = [(problem.regression, self.at["coefficient"])]
        regressions += [(p.mean, self.means_of(i)) for i, p in enumerate(problem.preferences)]
        for regression, at in regressions:
            if regression.centre is not None and "Intercept" in regression.terms:
                view[at[regression.terms.index("Intercept")], at] = regression.centre
        if problem.regression.centre is not None:
            view[np.ix_(self.at["cut"], self.at["coefficient"])] = -problem.regression.centre
        return view


def _pairs(count: int) -> list[tuple[int, int]]:
    return [(a, b) for a in range(count) for b in range(a)]


def _terms(regression: Regression) -> list[tuple[str, Prior]]:
    return list(zip(regression.terms, regression.priors, strict=True))


def _outcome_parameters(problem: Problem) -> list[Parameter]:
    outcome = problem.outcome
    found = [
        Parameter(term, "coefficient", Kind.FREE, prior)
        for term, prior in _terms(problem.regression)
    ]
    if outcome.kind.ordered:
        for cut in range(1, len(outcome.levels)):
            kind = Kind.FREE if cut == 1 else Kind.INCREASING
            found.append(Parameter(f"cut[{cut}]", "cut", kind, outcome.cutpoint_prior))
    if not outcome.kind.categorical:
        found.append(Parameter("sigma", "sigma", Kind.POSITIVE, outcome.sigma_prior))
    if prior := problem.random_effect_prior:
        found.append(Parameter("sd(person)", "effect_sd", Kind.POSITIVE, prior))
    return found


def _population_parameters(problem: Problem) -> list[Parameter]:
    preferences = problem.preferences
    found = []
    for number, preference in enumerate(preferences):
        for term, prior in _terms(preference.mean):
            name = f"mean({preference.name})" + ("" if term == "Intercept" else f":{term}")
            found.append(Parameter(name, "mean", Kind.FREE, prior, number))
    found += [Parameter(f"sd({p.name})", "sd", Kind.POSITIVE, p.sd_prior) for p in preferences]
    for a, b in _pairs(len(preferences)):
        name = f"cor({preferences[b].name},{preferences[a].name})"
        power = problem.lkj_shape - 1 + (len(preferences) - 2 - b) / 2
        found.append(Parameter(name, "partial", Kind.CORRELATION, Prior(scale=np.inf), -1, power))
    if problem.df_prior and preferences:
        found.append(Parameter("df", "df", Kind.POSITIVE, problem.df_prior))
    for number, preference in enumerate(preferences):
        if rate_prior := preference.mistake_prior:
            name = f"mistakes({preference.name})"
            found.append(Parameter(name, "mistakes", Kind.BELOW_HALF, rate_prior, number))
    return found
