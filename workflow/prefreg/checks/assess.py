"""Does the measurement carry the result, or do the outcome and the priors?"""

from collections.abc import Callable
from functools import partial

import numpy as np
import pandas as pd
from arviz_stats.base import array_stats

from prefreg.checks.assessment import Approach, Assessment, Comparison, Estimate, Resolution
from prefreg.checks.judgement import PRIOR_SENSITIVE, judge
from prefreg.checks.shortcuts import (
    left_out_problem,
    midpoint_problem,
    raw_choice_problem,
    used_preferences,
)
from prefreg.errors import PrefregError
from prefreg.inference.fit import fit_problem
from prefreg.inference.posterior import Posterior
from prefreg.inference.summary import describe_draws, require_draws
from prefreg.model.choices import RawChoices
from prefreg.model.problem import Preference, Problem
from prefreg.study.sampling import Sampling

SIDE_ESS = 400
_POWERS = (0.99, 1.01)
_NOTES: dict[Approach, str] = {
    "raw choice": "The raw choice is rescaled to the regressor's units by the least-squares line "
    "of the midpoint on the choice."
}


def assess(
    problem: Problem,
    raw_choices: RawChoices,
    posterior: Posterior,
    sampling: Sampling,
    parallel: int = 1,
) -> Assessment:
    """Run every check. A fit that fails is reported in the record, and raises nothing."""
    used = used_preferences(problem).values()
    side = sampling.model_copy(update={"ess": min(sampling.ess, SIDE_ESS)})
    alone = fit_problem(problem.without_outcome(), side, parallel).people if used else None
    if posterior.diagnostics.failure:
        # A poor measurement is the likeliest cause, and the task alone can show that.
        resolutions = [resolution(each, raw_choices, alone, None) for each in used]
        passed, verdict = judge(resolutions, [])
        if passed is not False:
            passed, verdict = None, "The measurement was not judged, because the fit failed."
        return Assessment(preferences=resolutions, well_measured=passed, verdict=verdict)

    resolutions = [resolution(each, raw_choices, alone, posterior.people) for each in used]
    comparisons = [Comparison(method="joint", **_estimates(problem, posterior))]
    if used:
        shortcuts: dict[Approach, Callable[[], Problem]] = {
            "midpoint": partial(midpoint_problem, problem, raw_choices),
            "raw choice": partial(raw_choice_problem, problem, raw_choices),
            "left out": partial(left_out_problem, problem),
        }
        comparisons += [_shortcut(name, make, side, parallel) for name, make in shortcuts.items()]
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
        well_measured=well_measured,
        verdict=verdict,
    )


def resolution(
    preference: Preference,
    raw_choices: RawChoices,
    alone: pd.DataFrame | None,
    joint: pd.DataFrame | None,
) -> Resolution:
    """From the tables of people of the fit that ignores the outcome, and of the joint fit."""
    is_open = raw_choices.preferences[preference.name].is_open[preference.measures[0].answer]
    figures: dict[str, float] = {"open_share": is_open.mean()}
    if alone is not None:
        own = alone[alone["preference"] == preference.name]
        expected, design = own["regressor_mean"].to_numpy(), preference.mean.x
        # What the covariates predict is not the task's doing, and does not identify the slope.
        design = np.linalg.qr(design)[0]
        between = np.mean((expected - design @ (design.T @ expected)) ** 2)
        total = between + np.mean(own["regressor_sd"].to_numpy() ** 2)
        figures["resolved_share"] = between / total if total else 0.0
        if joint is not None and total:
            after = joint.loc[joint["preference"] == preference.name, "regressor_mean"].to_numpy()
            moved = np.abs(after - expected) / np.sqrt(total)
            figures |= {
                "moved_rms": np.sqrt(np.mean(moved**2)),
                "moved_q95": np.quantile(moved, 0.95),
            }
    return Resolution(preference=preference.name, term=preference.term, **figures)


def prior_sensitivity(problem: Problem, posterior: Posterior) -> dict[str, float]:
    """How fast each effect's posterior changes as the prior is raised to a power."""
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


def _shortcut(
    method: Approach, make: Callable[[], Problem], sampling: Sampling, parallel: int
) -> Comparison:
    try:
        problem = make()
        if not problem.effects:
            return Comparison(method=method, people=0, failure="No effect is left to compare.")
        posterior = fit_problem(problem, sampling, parallel, by_person=False)
        require_draws(posterior)
    except PrefregError as error:
        return Comparison(method=method, people=0, failure=str(error))
    return Comparison(method=method, note=_NOTES.get(method), **_estimates(problem, posterior))


def _estimates(problem: Problem, posterior: Posterior) -> dict:
    table = describe_draws({e.name: posterior.effects[e.name] for e in problem.effects})
    table = table.rename(columns={"q2.5": "lower", "q50": "median", "q97.5": "upper"})
    rows = table[list(Estimate.model_fields)].to_dict("records")
    return {"people": len(problem.people), "estimates": rows}
