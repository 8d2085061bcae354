"""Weak default priors that scale with the data, and the study file's replacements for them."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from prefreg.errors import InputError
from prefreg.keys import suggest
from prefreg.model.matrix import Array, Design
from prefreg.model.problem import Outcome, Prior, Regression
from prefreg.study.densities import Density, parse_prior

# Prior standard deviations, in units of the outcome's or the population's spread
SLOPE_WIDTH = 2.5
CONSTANT_WIDTH = 5.0
SD_WIDTH = 2.5

CARELESS_SHARE = Prior(scale=np.inf, shapes=(2, 20))
DEGREES_OF_FREEDOM = Prior(location=10, scale=10, df=4)
LKJ_SHAPE = 2.0


class Spread(NamedTuple):
    """Roughly where a quantity lies, and how much it varies."""

    location: float
    scale: float


def robust_spread(midpoints: Array, edges: Array) -> Spread:
    """From quantiles, so that a few far-out intervals do not set the scale."""
    midpoints = midpoints[np.isfinite(midpoints)]
    low, median, high = np.quantile(midpoints, [0.1, 0.5, 0.9])
    # The last two serve samples in which nearly all, or all, made the same choice.
    scale = (high - low) / 2.563 or np.ptp(midpoints) or 2 * np.abs(edges - median).min()
    return Spread(median, scale if 0 < scale < np.inf else 1.0)


def population_defaults(midpoints: Array, edges: Array) -> tuple[Spread, Prior]:
    """The spread that scales the priors of a population's mean, and the prior of its sd."""
    spread = robust_spread(midpoints, edges)
    if np.nanmin(midpoints) < np.nanmax(midpoints):
        return spread, Prior(scale=SD_WIDTH * spread.scale)
    # One choice for all says only that the population fits in its interval. Weak priors would let
    # it shrink to a point anywhere in there, which no sampler can follow, so these place it.
    sd = spread.scale / 10
    return Spread(spread.location, sd / CONSTANT_WIDTH), Prior(location=sd, scale=sd / 8)


def outcome_spread(outcome: Outcome) -> Spread:
    """On the scale of the linear predictor."""
    if outcome.levels:
        return Spread(0.0, outcome.kind.link.unit)
    bounds = np.ma.masked_invalid(np.column_stack([outcome.lower, outcome.upper]))
    values = bounds.mean(axis=1).compressed()
    return Spread(values.mean(), values.std() or max(abs(values.mean()), 1.0))


class PriorBook:
    """Hands out the stated prior or the default, and remembers which names exist."""

    def __init__(self, stated: Mapping[str, str]) -> None:
        self._stated = {_key(name): (name, parse_prior(text)) for name, text in stated.items()}
        if len(self._stated) < len(stated):
            raise InputError("priors: a name is given twice, in different spellings.")
        self._names: dict[str, str] = {}
        self._parameters: set[str] = set()

    def states(self, *names: str) -> bool:
        return any(_key(name) in self._stated for name in names)

    def prior(self, default: Prior, parameter: str, *groups: str) -> Prior:
        """The parameter's own prior comes first, then that of each group in turn."""
        if (density := self._find(parameter, *groups)) is None:
            return default
        if density.name == "lkj":
            raise InputError(f"priors: lkj is a prior for `cor`, not for {parameter}.")
        if density.name == "beta" and default.shapes == (1, 1):
            raise InputError(f"priors: beta is a prior for a share, not for {parameter}.")
        shapes = density.a, density.b
        return Prior(location=density.location, scale=density.scale, df=density.df, shapes=shapes)

    def lkj_shape(self, name: str = "cor") -> float:
        if (density := self._find(name)) is None:
            return LKJ_SHAPE
        if density.name not in ("lkj", "flat"):
            raise InputError(f"priors: write the prior of `{name}` as lkj(2), or the like.")
        return density.shape

    def refuse_unused(self) -> None:
        for key, (name, _) in self._stated.items():
            if key not in self._names:
                hint = suggest(name, self._names.values())
                raise InputError(f"priors: this model has no '{name}'. {hint}")

    def _find(self, parameter: str, *groups: str) -> Density | None:
        if parameter in self._parameters:
            raise InputError(
                f"Two of the model's parameters would be named {parameter}. Copy that column to "
                "another name with `derive`."
            )
        self._parameters.add(parameter)
        names = {_key(name): name for name in (parameter, *groups)}
        self._names |= names
        return next((self._stated[key][1] for key in names if key in self._stated), None)


def _key(name: str) -> str:
    """The same for any spacing, backticks or order of an interaction."""
    return ":".join(sorted("".join(name.replace("`", "").replace("^", "**").split()).split(":")))


def with_priors(
    design: Design,
    book: PriorBook,
    response: Spread,
    *,
    population: str | None = None,
    multiplies: Sequence[int] = (),
    regressors: Sequence[Spread] = (),
    squares: Sequence[int] = (),
    cutpoints: bool = False,
) -> Regression:
    """The outcome's regression or, given its name, that of a `population`'s mean."""
    which = np.array(multiplies or [-1] * len(design.names), int)
    typical, loadings = (each[..., which] for each in _moments(regressors, squares))
    has_constant = () in design.term_of
    unit = response.scale if has_constant or cutpoints else float(np.hypot(*response))
    reach = _reach(design.x, typical, loadings, cutpoints and not has_constant)
    group = f"means({population})" if population else "coefficients"
    centred = (has_constant or cutpoints) and not (cutpoints and book.states("cut"))
    priors = []
    for name, term, size in zip(design.names, design.term_of, reach, strict=True):
        names = [name, ":".join(factor.label for factor in term) or name]
        if population:
            names = [
                f"mean({population}):{each}" if term else f"mean({population})" for each in names
            ]
        default = Prior(scale=SLOPE_WIDTH * unit * size)
        if not term:
            default = Prior(location=response.location, scale=CONSTANT_WIDTH * unit)
            centred &= not book.states(*names, group)
        priors.append(book.prior(default, *names, group))
    centre = design.x.mean(axis=0) * typical if centred else None
    return Regression(terms=design.names, x=design.x, priors=priors, centre=centre)


def _moments(regressors: Sequence[Spread], squares: Sequence[int]) -> tuple[Array, Array]:
    """The means of normal regressors, their squares and 1, and loadings on uncorrelated parts.

    A square moves with its regressor, and the more so the further that lies from zero.
    """
    means, sds = np.reshape(regressors, (-1, 2)).T
    at = list(squares)
    loadings = np.diag(np.r_[sds, np.sqrt(2) * sds[at] ** 2, 0.0])[:-1]
    loadings[at, len(sds) + np.arange(len(at))] = 2 * means[at] * sds[at]
    return np.r_[means, means[at] ** 2 + sds[at] ** 2, 1.0], loadings


def _reach(x: Array, typical: Array, loadings: Array, add_constant: bool) -> Array:
    """For each column, one over the spread that is left in it given the other columns.

    Its plain spread would make the priors of `year + I(year**2)` or `year*female` far too tight.
    Each preference's regressor counts as independent of the covariates.
    """
    terms = x.shape[1]
    if add_constant:
        x = np.column_stack([x, np.ones(len(x))])
        typical, loadings = np.append(typical, 1.0), np.pad(loadings, ((0, 0), (0, 1)))
    root = np.linalg.qr(x, mode="r") / np.sqrt(len(x))
    parts = [root * each for each in (typical, *loadings)]
    reach = np.linalg.norm(np.linalg.inv(np.linalg.qr(np.vstack(parts), mode="r")), axis=1)
    # A dummy's step is 1 however rare it is, so it counts as if it were balanced.
    spread = x.std(axis=0)
    is_dummy = ((x == 0) | (x == 1)).all(axis=0) & (spread > 0)
    return (reach * np.where(is_dummy, 2 * spread, 1.0))[:terms]
