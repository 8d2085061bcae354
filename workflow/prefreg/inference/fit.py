"""Fits a problem, retrying with more care until the diagnostics pass or nothing is left to try."""

import os
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from cmdstanpy import CmdStanModel

from prefreg.errors import PrefregError
from prefreg.inference.averaging import estimands
from prefreg.inference.chains import CARES, Attempt, attempt, warm_up
from prefreg.inference.engine import Engine
from prefreg.inference.joint import Joint
from prefreg.inference.methods import Method, methods_to_try
from prefreg.inference.people import pointwise_log_likelihood, summarise_people
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.preconditioner import Plan
from prefreg.inference.predictive import predictive_check
from prefreg.inference.program import executable
from prefreg.inference.refinement import QuadratureError, tolerance
from prefreg.inference.tuning import fits_plan, plan_from_draws, plan_from_mode
from prefreg.model.outcome_notes import outcome_notes
from prefreg.model.problem import Problem, Regression
from prefreg.study.sampling import Sampling

_SIMPLIFY = (
    "The data may say little about some parameter: tighten its prior, drop a term, or use a normal "
    "population or the log of a preference with open intervals."
)
_PILOT_ITERATIONS = 40


def fit_problem(
    problem: Problem, sampling: Sampling, parallel: int = 1, by_person: bool = True
) -> Posterior:
    """The posterior. If the diagnostics fail, it has no draws and `diagnostics.failure` says why.

    `parallel` chains run at once, which changes no number.
    """
    model = CmdStanModel(exe_file=executable())
    started = _cpu_seconds()
    joint = Joint(problem)
    rng = np.random.default_rng(sampling.seed)
    best, faults, attempts = None, {"start": "no attempt was made"}, 0
    with TemporaryDirectory(prefix="prefreg-") as folder, np.errstate(over="ignore"):
        engine_for = partial(Engine, model, Path(folder), joint)
        for latest, found in chain.from_iterable(
            _attempts(joint, method, sampling, engine_for, parallel, rng)
            for method in methods_to_try(joint, sampling.method)
        ):
            attempts += 1
            if latest or not best:
                best, faults = latest, found
            if not found or (latest and attempts > 1 and _only_short_of_draws(latest, found)):
                break
    diagnostics = Diagnostics(
        outcome_notes=outcome_notes(problem),
        n=len(problem.outcome.person),
        people=len(problem.people),
        seed=sampling.seed,
        cpu_s=round(_cpu_seconds() - started, 2),
        attempts=attempts,
        failure=_advice(faults, attempts) if faults else None,
        **(_measures(best) if best else {}),
    )
    if faults or not best:
        return Posterior(diagnostics)
    posterior = _posterior(best, diagnostics)
    return _with_people(posterior, best, rng) if by_person else posterior


def without_outcome(problem: Problem) -> Problem:
    """The tasks and the population alone."""
    nothing = np.empty(0)
    no_rows = {"person": nothing.astype(np.int64), "lower": nothing, "upper": nothing}
    return problem.model_copy(
        update={
            "outcome": problem.outcome.model_copy(update=no_rows | {"family": "logit"}),
            "regression": Regression(terms=[], x=np.empty((0, 0)), priors=[]),
            "multiplies": [],
            "random_effect_prior": None,
            "effects": [],
        }
    )


def _attempts(
    joint: Joint,
    method: Method,
    sampling: Sampling,
    engine_for: Callable[[Plan], Engine],
    parallel: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Attempt | None, dict[str, str]]]:
    """Attempts by one method, each more careful than the last, with their faults."""
    allowed = tolerance(sampling.ess)
    plan = earlier = None
    for care in CARES:
        begun = None
        try:
            plan = plan or plan_from_mode(joint, method, allowed, engine_for, rng)
            # The mode says too little about a funnel, or about people's own parameters.
            if earlier is None and (len(plan.person_scale) or np.isfinite(plan.width).any()):
                engine = engine_for(plan)
                earlier = warm_up(engine, _PILOT_ITERATIONS, sampling.chains, care, parallel, rng)
                if care is CARES[0] and earlier.stats["diverging"].any():
                    continue
                if fits_plan(earlier, plan):
                    begun, earlier = earlier, None
            if earlier:
                plan, earlier = plan_from_draws(joint, plan, earlier, allowed), None
            result = attempt(engine_for(plan), sampling, care, parallel, rng, begun)
        except QuadratureError:
            yield None, {"quadrature": "no affordable quadrature was accurate enough"}
            return
        except (RuntimeError, np.linalg.LinAlgError) as error:
            # An accident is no verdict on the model, and a retry would change the numbers.
            if re.search(r"retcodes=\[[^\]]*-\d", str(error)):
                raise PrefregError(
                    "A chain was killed, perhaps for lack of memory. Run again to finish."
                ) from None
            yield None, {"stan": f"Stan stopped ({' '.join(str(error).split())[:300]})"}
            continue
        yield result, result.faults(sampling, care)
        earlier = result.run


def _only_short_of_draws(result: Attempt, faults: dict[str, str]) -> bool:
    """Chains that mix this well would gain nothing from more care or another method."""
    return faults.keys() <= {"ess", "rhat"} and min(result.ess.values()) > len(result.run.draws) / 5


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _advice(faults: dict[str, str], attempts: int) -> str:
    advice = _SIMPLIFY
    if faults.keys() <= {"ess", "rhat"}:
        advice = f"Raise `max_draws` or lower `ess` under `sampling`. {advice}"
    tries = f"{attempts} attempt{'s' * (attempts > 1)}"
    return f"The fit failed after {tries}: {'; '.join(faults.values())}. {advice}"


def _measures(result: Attempt) -> dict[str, Any]:
    layout = result.engine.joint.layout
    others = {p.name for p in layout.parameters if p.piece != "coefficient"}
    headline = [ess for name, ess in result.ess.items() if name not in others]
    return {
        "method": "integrated" if result.engine.plan.rule else "sampled",
        "chains": result.run.raw.shape[1],
        "draws": len(result.run.draws),
        "min_ess_bulk": min(headline or result.ess.values()),
        "max_rhat": min(max(result.rhat.values()), 99.0),  # JSON has no infinity
        "divergences": result.divergences,
        "leapfrogs_per_draw": float(result.run.stats["n_steps"].mean()),
        "quadrature_error": result.quadrature_error,
    }


def _posterior(result: Attempt, diagnostics: Diagnostics) -> Posterior:
    rest = dict(result.reported)
    parameters = result.engine.joint.layout.parameters
    coefficients = {p.name: rest.pop(p.name) for p in parameters if p.piece == "coefficient"}
    others = {p.name: rest.pop(p.name) for p in parameters if p.piece != "coefficient"}
    stats = {name: values.T for name, values in result.run.stats.items()}
    stats["diverging"] = stats["diverging"].astype(bool)
    log_prior = stats.pop("log_prior")
    records = estimands(result.engine.joint.problem)
    return Posterior(diagnostics, coefficients, others, rest, stats, log_prior, estimands=records)


def _with_people(posterior: Posterior, result: Attempt, rng: np.random.Generator) -> Posterior:
    joint, plan, draws = result.engine.joint, result.engine.plan, result.run.draws
    posterior = replace(posterior, people=summarise_people(joint, plan, draws))
    if not len(joint.problem.outcome.person):
        return posterior
    kept, log_likelihood = pointwise_log_likelihood(joint, plan, draws, result.run.raw.shape[1])
    return replace(
        posterior,
        likelihood_draws=kept,
        log_likelihood=log_likelihood,
        predictive=predictive_check(joint, plan.rule, draws, rng),
    )
