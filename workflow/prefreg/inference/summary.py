"""Posterior summaries, with equal-tailed 95% intervals."""

from collections.abc import Callable, Mapping

import numpy as np
import pandas as pd

from prefreg.errors import FitError
from prefreg.inference.posterior import Array, Posterior
from prefreg.model.estimand import Estimand

QUANTILES = {"q2.5": 0.025, "q25": 0.25, "q50": 0.5, "q75": 0.75, "q97.5": 0.975}
_STATISTICS = ["mean", "sd", *QUANTILES, "p_positive"]
_ERRORS = [f"se_{statistic}" for statistic in _STATISTICS]
_DIAGNOSTICS = ["ess_bulk", "ess_tail", "rhat"]
_LEADING = ["term", "mean", "se_mean", "sd", *QUANTILES, "ess_bulk", "rhat", "p_positive", "kind"]


def by_kind(posterior: Posterior) -> dict[str, dict[str, Array]]:
    """The draws by kind, since a user's column may share a parameter's name."""
    return {
        "coefficient": posterior.coefficients,
        "parameter": posterior.parameters,
        "effect": posterior.effects,
        "contrast": posterior.contrasts,
        "ratio": posterior.ratios,
    }


def require_draws(posterior: Posterior) -> None:
    """Keep a fit that failed its diagnostics out of tables and figures."""
    if posterior.diagnostics.failure:
        raise FitError(posterior.diagnostics.failure)


def describe_draws(draws: Mapping[str, Array]) -> pd.DataFrame:
    """Mean, sd, quantiles and probability of being positive, for each name."""
    rows = [
        (name, x.mean(), x.std(ddof=1), *np.quantile(x, list(QUANTILES.values())), (x > 0).mean())
        for name, x in draws.items()
    ]
    return pd.DataFrame(rows, columns=["term", *_STATISTICS])


def describe(posterior: Posterior) -> pd.DataFrame:
    """`describe_draws` of every reported quantity, with its `kind` and an effect's record."""
    return _stack(posterior, describe_draws)


def summarise(posterior: Posterior) -> pd.DataFrame:
    """`describe`, with each statistic's Monte Carlo error, the ESS and R-hat."""
    frame = _stack(posterior, _summarise_draws)
    return frame[_LEADING + [column for column in frame if column not in _LEADING]]


def _stack(
    posterior: Posterior, summary: Callable[[Mapping[str, Array]], pd.DataFrame]
) -> pd.DataFrame:
    require_draws(posterior)
    parts = [
        summary(draws).assign(kind=kind) for kind, draws in by_kind(posterior).items() if draws
    ]
    records = pd.DataFrame(
        [
            e.model_dump() | {"term": name, "kind": "effect"}
            for name, e in posterior.estimands.items()
        ],
        columns=["term", "kind", *Estimand.model_fields],
        dtype="str",
    )
    return pd.concat(parts, ignore_index=True).merge(records, how="left", on=["term", "kind"])


def _summarise_draws(draws: Mapping[str, Array]) -> pd.DataFrame:
    errors = pd.DataFrame(map(_monte_carlo, draws.values()), columns=_ERRORS + _DIAGNOSTICS)
    return describe_draws(draws).join(errors)


def _monte_carlo(draws: Array) -> list[float]:
    from arviz_stats.base import array_stats  # slow to import, and only needed here

    spread = np.ptp(draws)
    if spread == 0:  # a constant is known exactly, and has no ESS or R-hat
        return [0.0] * len(_ERRORS) + [np.nan] * len(_DIAGNOSTICS)
    # ArviZ takes any range below 1e-15 for a constant, which a squared small coefficient has.
    unit = (draws - draws.mean()) / spread
    values = [
        spread * array_stats.mcse(unit, method="mean"),
        spread * array_stats.mcse(unit, method="sd"),
        *(spread * array_stats.mcse(unit, method="quantile", prob=p) for p in QUANTILES.values()),
        array_stats.mcse((draws > 0).astype(float), method="mean"),
        array_stats.ess(unit, method="bulk"),
        array_stats.ess(unit, method="tail", prob=0.05),
        array_stats.rhat(unit),
    ]
    return [float(value) for value in values]
