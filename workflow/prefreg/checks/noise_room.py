"""Whether an outcome leaves room for noise: none can follow a task beyond its reliability."""

import numpy as np

from prefreg.checks.fineness import unexplained
from prefreg.inference.posterior import Posterior
from prefreg.model.problem import Problem

# Past this the outcome's own error nears zero, which no affordable quadrature can follow.
_MOST_OF_THE_ERROR = 0.7


def no_room_for_noise(
    problem: Problem, posterior: Posterior, names: list[str], reliability: float
) -> str | None:
    """Why these preferences cannot be refitted at this reliability, judged by the exact fit.

    Noise must come out of a continuous outcome's error. Elsewhere a person's effect or the
    coefficients' priors absorb it.
    """
    has_persons = any(each.is_person for each in problem.groupings)
    if "sigma" not in posterior.parameters or has_persons or posterior.people is None:
        return None
    assert problem.outcome is not None
    regression, signal = problem.regression, np.zeros_like(posterior.parameters["sigma"])
    for p, preference in enumerate(problem.preferences):
        columns = np.flatnonzero(np.equal(problem.multiplies, p))
        if preference.name not in names or not len(columns):
            continue
        people = posterior.people[posterior.people["preference"] == preference.name]
        values = people["regressor_mean"].to_numpy()
        spread = unexplained(values, preference.mean.x, np.ones_like(values))
        x = regression.x[:, columns] * spread[problem.outcome.person, None]
        slopes = np.stack([posterior.coefficients[regression.terms[c]] for c in columns], axis=-1)
        signal += ((slopes @ (x.T @ x / len(x))) * slopes).sum(axis=-1)
    odds = signal / posterior.parameters["sigma"] ** 2
    if np.quantile(odds, 0.975) * (1 / reliability - 1) < _MOST_OF_THE_ERROR:
        return None
    return (
        f"As recorded, {' and '.join(names)} may explain up to "
        f"{np.quantile(odds / (1 + odds), 0.975):.0%} of what the covariates leave of the outcome, "
        "so that much noise would leave the outcome little or no error of its own."
    )
