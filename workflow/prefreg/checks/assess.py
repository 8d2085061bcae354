"""Does the measurement carry the result, or do the outcome and the priors?"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from prefreg.checks.assessment import (
    ASSUMED_RELIABILITY,
    Approach,
    Assessment,
    Comparison,
    Estimate,
    NoisyRefit,
    taken_as_recorded,
)
from prefreg.checks.judgement import PRIOR_SENSITIVE, judge
from prefreg.checks.noise_room import no_room_for_noise
from prefreg.checks.resolution import resolution
from prefreg.checks.shortcuts import (
    left_out_problem,
    midpoint_problem,
    raw_choice_problem,
    used_preferences,
)
from prefreg.errors import PrefregError
from prefreg.inference.differences import with_differences
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Posterior
from prefreg.inference.summary import require_draws
from prefreg.model.choices import RawChoices
from prefreg.model.problem import Problem
from prefreg.study.sampling import Sampling

SIDE_ESS = 400
_POWERS = (0.99, 1.01)
_RESCALED = (
    "The raw choice is rescaled to the regressor's units by the least-squares line of the midpoint "
    "on the choice."
)
_FIRST_ONLY = "The shortcuts use each preference's first measure, and lose the people who lack it."


def assess(
    problem: Problem,
    raw_choices: RawChoices,
    posterior: Posterior,
    sampling: Sampling,
    parallel: int = 1,
) -> Assessment:
    """Run every check. A fit that fails is reported in the record, and raises nothing."""
    if posterior.diagnostics.failure:
        return _after_failure(problem, posterior, sampling, parallel)
    used = used_preferences(problem)
    resolutions = [resolution(problem, p, posterior) for p in used]
    terms = _interactions(problem)
    comparisons = [Comparison(method="joint", **_estimates(problem, posterior, terms))]
    shortcuts: dict[Approach, Callable[[], Problem]] = {
        "midpoint": partial(midpoint_problem, problem, raw_choices),
        "raw choice": partial(raw_choice_problem, problem, raw_choices),
    }
    if problem.outcome:
        shortcuts["left out"] = partial(left_out_problem, problem)
    several = any(len(each.measures) > 1 for each in used.values())
    notes = {"midpoint": _FIRST_ONLY if several else None, "raw choice": _RESCALED}
    for method, make in shortcuts.items() if used else ():
        found = _side_fit(make, terms, sampling, parallel)
        note = None if "failure" in found else notes.get(method)
        comparisons.append(Comparison(method=method, note=note, **found))
    sensitivity = prior_sensitivity(problem, posterior)
    sensitive = [name for name, value in sensitivity.items() if value > PRIOR_SENSITIVE]
    well_measured, verdict = judge(
        resolutions, [f"the effect of {posterior.estimands[name].label}" for name in sensitive]
    )
    return Assessment(
        preferences=resolutions,
        prior_sensitivity=sensitivity,
        prior_sensitive=sensitive,
        comparisons=comparisons,
        with_noise=refit_with_noise(problem, posterior, sampling, parallel),
        well_measured=well_measured,
        verdict=verdict,
    )


def refit_with_noise(
    problem: Problem, posterior: Posterior, sampling: Sampling, parallel: int = 1
) -> NoisyRefit | None:
    """None if every regressor's reliability is stated, or revealed by a second measure."""
    if not (unknown := taken_as_recorded(problem)):
        return None
    if reason := no_room_for_noise(problem, posterior, unknown, ASSUMED_RELIABILITY):
        return NoisyRefit(method="joint", preferences=unknown, people=0, failure=reason)
    preferences = [
        each.with_reliability(ASSUMED_RELIABILITY) if each.name in unknown else each
        for each in problem.preferences
    ]
    noisy = partial(problem.model_copy, update={"preferences": preferences})
    found = _side_fit(noisy, _interactions(problem), sampling, parallel)
    return NoisyRefit(method="joint", preferences=unknown, **found)


def prior_sensitivity(problem: Problem, posterior: Posterior) -> dict[str, float]:
    """How fast each effect's posterior changes as the prior is raised to a power."""
    from arviz_stats.base import array_stats  # slow to import

    log_prior = posterior.log_prior
    effects = {effect.name: posterior.effects[effect.name] for effect in problem.effects}
    if log_prior is None or np.ptp(log_prior) == 0:  # flat priors
        return dict.fromkeys(effects, 0.0)
    # Less its mean, because an arbitrary constant would lose the weights their digits.
    log_prior = log_prior - log_prior.mean()
    low, high = [np.exp(array_stats.power_scale_lw(log_prior, power, (0, 1))) for power in _POWERS]
    return {
        name: float(array_stats.power_scale_sense(x, low, high, *_POWERS)) if np.ptp(x) else 0.0
        for name, x in effects.items()
    }


def _after_failure(
    problem: Problem, failed: Posterior, sampling: Sampling, parallel: int
) -> Assessment:
    """A poor measurement is the likeliest cause, and the tasks alone can show that."""
    used, alone = used_preferences(problem), failed
    if used and problem.outcome:
        alone = fit_problem(problem.without_outcome(), _briefly(sampling), parallel)
    resolutions = [resolution(problem, p, alone) for p in used]
    passed, verdict = judge(resolutions, [])
    if passed is not False:
        passed, verdict = None, "The measurement was not judged, because the fit failed."
    return Assessment(preferences=resolutions, well_measured=passed, verdict=verdict)


def _briefly(sampling: Sampling) -> Sampling:
    return sampling.model_copy(update={"ess": min(sampling.ess, SIDE_ESS)})


def _side_fit(
    make: Callable[[], Problem], terms: list[str], sampling: Sampling, parallel: int
) -> dict[str, Any]:
    """A Comparison's people and estimates, or why there are none."""
    try:
        problem = make()
        if not problem.effects:
            return {"people": 0, "failure": "No effect is left to compare."}
        posterior = fit_problem(problem, _briefly(sampling), parallel, by_person=False)
        require_draws(posterior)
    except PrefregError as error:
        return {"people": 0, "failure": str(error)}
    return _estimates(problem, posterior, terms)


def _interactions(problem: Problem) -> list[str]:
    """The terms by which a preference's effect varies, which its average effect does not show."""
    plain = {each.term for each in problem.preferences}
    terms = zip(problem.regression.terms, problem.multiplies, strict=True)
    return [term for term, regressor in terms if regressor >= 0 and term not in plain]


def _estimates(problem: Problem, posterior: Posterior, terms: list[str]) -> dict[str, Any]:
    posterior = with_differences(posterior)
    draws = {
        name: posterior.effects[name]
        for name, each in posterior.estimands.items()
        if each.category is None and (each.versus is None or posterior.effects[name].any())
    }
    draws |= {term: x for term, x in posterior.coefficients.items() if term in terms}
    estimates = [Estimate.of(name, x) for name, x in draws.items()]
    return {"people": len(problem.people), "estimates": estimates}
