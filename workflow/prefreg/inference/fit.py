"""Fits a problem, retrying with more care until the diagnostics pass or nothing is left to try."""

import os
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory, gettempdir
from typing import Any

import numpy as np
import pandas as pd
from cmdstanpy import CmdStanModel

from prefreg.inference.adaptation import fits_tuning, needs_pilot, tune_from_draws, tune_from_mode
from prefreg.inference.averaging import estimands
from prefreg.inference.chains import CAUTIONS, Attempt, attempt, warm_up
from prefreg.inference.distributions import population_curves
from prefreg.inference.engine import Engine, StanError, accident
from prefreg.inference.joint import Joint
from prefreg.inference.methods import Method, methods_to_try
from prefreg.inference.people import summarise_people
from prefreg.inference.pointwise import pointwise_log_likelihood
from prefreg.inference.posterior import Diagnostics, Posterior
from prefreg.inference.predictions import predicted_curves
from prefreg.inference.predictive import predictive_check
from prefreg.inference.program import executable
from prefreg.inference.refinement import QuadratureError, tolerance
from prefreg.inference.tuning import Tuning
from prefreg.model.outcome_notes import outcome_notes
from prefreg.model.problem import Problem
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

    `parallel` chains run at once, which changes no number. Raises AccidentError if Stan is stopped
    from outside, since a retry would change the numbers.
    """
    model = CmdStanModel(exe_file=executable())
    started = _cpu_seconds()
    joint = Joint(problem)
    rng = np.random.default_rng(sampling.seed)
    best, faults, attempts = None, {"start": "no attempt was made"}, 0
    try:
        with TemporaryDirectory(prefix="prefreg-") as folder, np.errstate(over="ignore"):
            engine_for = partial(Engine, model, Path(folder))
            for latest, found in chain.from_iterable(
                _attempts(joint, method, sampling, engine_for, parallel, rng)
                for method in methods_to_try(joint, sampling.method)
            ):
                attempts += bool(latest) or "stan" in found
                if latest or not best:
                    best, faults = latest, found
                if not found or (latest and attempts > 1 and _only_short_of_draws(latest, found)):
                    break
    except OSError as error:
        raise accident(Path(gettempdir())) from error
    diagnostics = Diagnostics(
        outcome_notes=outcome_notes(problem),
        n=problem.n,
        people=problem.head_count or len(problem.people),
        seed=sampling.seed,
        cpu_s=round(_cpu_seconds() - started, 2),
        attempts=max(attempts, 1),
        failure=_advice(faults, max(attempts, 1)) if faults else None,
        **(_measures(best) if best else {}),
    )
    if faults or not best:
        return Posterior(diagnostics)
    posterior = _posterior(best, diagnostics)
    return _with_people(posterior, best, rng) if by_person else posterior


def _attempts(
    joint: Joint,
    method: Method,
    sampling: Sampling,
    engine_for: Callable[[Tuning], Engine],
    parallel: int,
    rng: np.random.Generator,
) -> Iterator[tuple[Attempt | None, dict[str, str]]]:
    """Attempts by one method, each more careful than the last, with their faults."""
    allowed = tolerance(sampling.ess)
    tuning = earlier = None
    for caution in CAUTIONS:
        engine = begun = None
        try:
            tuning = tuning or tune_from_mode(joint, method, allowed, engine_for, rng)
            if earlier is None and needs_pilot(tuning):
                pilot = engine_for(tuning)
                earlier = warm_up(pilot, _PILOT_ITERATIONS, sampling.chains, caution, parallel, rng)
                if caution is CAUTIONS[0] and earlier.stats["diverging"].any():
                    continue
                if fits_tuning(earlier, tuning):
                    engine, begun, earlier = pilot, earlier, None
            if earlier:
                tuning, earlier = tune_from_draws(tuning, earlier, allowed), None
            result = attempt(engine or engine_for(tuning), sampling, caution, parallel, rng, begun)
        except QuadratureError:
            yield None, {"quadrature": "no affordable quadrature was accurate enough"}
            return
        except (StanError, np.linalg.LinAlgError) as error:
            yield None, {"stan": f"Stan stopped ({error})"}
            continue
        yield result, result.faults(sampling, caution)
        earlier = result.run


def _only_short_of_draws(result: Attempt, faults: dict[str, str]) -> bool:
    """Chains that mix this well would gain nothing from more care or another method."""
    return faults.keys() <= {"ess", "rhat"} and min(result.ess.values()) > len(result.run.flat) / 5


def _cpu_seconds() -> float:
    return sum(os.times()[:4])


def _advice(faults: dict[str, str], attempts: int) -> str:
    advice = _SIMPLIFY
    if faults.keys() <= {"ess", "rhat"}:
        advice = f"Raise `max_draws` or lower `ess` under `sampling`. {advice}"
    tries = f"{attempts} attempt{'s' * (attempts > 1)}"
    return f"The fit failed after {tries}: {'; '.join(faults.values())}. {advice}"


def _measures(result: Attempt) -> dict[str, Any]:
    problem = result.tuning.joint.problem
    wanted = {*problem.regression.terms, *estimands(problem)}
    headline = [ess for name, ess in result.ess.items() if name in wanted]
    return {
        "method": "sampled" if result.tuning.method.sampled else "integrated",
        "chains": result.run.raw.shape[1],
        "draws": len(result.run.flat),
        "min_ess_bulk": min(headline or result.ess.values()),
        "max_rhat": min(max(result.rhat.values()), 99.0),  # JSON has no infinity
        "divergences": result.divergences,
        "leapfrogs_per_draw": float(result.run.stats["n_steps"].mean()),
        "quadrature_error": result.quadrature_error,
    }


def _posterior(result: Attempt, diagnostics: Diagnostics) -> Posterior:
    rest = dict(result.reported)
    parameters = result.tuning.joint.layout.parameters
    coefficients = {p.name: rest.pop(p.name) for p in parameters if p.piece == "coefficient"}
    others = {p.name: rest.pop(p.name) for p in parameters if p.piece != "coefficient"}
    records = estimands(result.tuning.joint.problem)
    others |= {name: rest.pop(name) for name in list(rest) if name not in records}
    stats = {name: values.T for name, values in result.run.stats.items()}
    stats["diverging"] = stats["diverging"].astype(bool)
    log_prior = stats.pop("log_prior")
    return Posterior(diagnostics, coefficients, others, rest, stats, log_prior, estimands=records)


def _with_people(posterior: Posterior, result: Attempt, rng: np.random.Generator) -> Posterior:
    tuning, draws = result.tuning, result.tuning.draws(result.run.flat)
    posterior = replace(posterior, people=summarise_people(tuning, draws))
    # A generator of their own, so that figures change no other number.
    lines = predicted_curves(tuning.rule, draws, rng.spawn(1)[0]) + population_curves(draws)
    if lines:
        posterior = replace(posterior, curves=pd.concat(lines, ignore_index=True))
    if not tuning.joint.problem.outcome:
        return posterior
    kept, log_likelihood = pointwise_log_likelihood(tuning, draws, result.run.raw.shape[1])
    return replace(
        posterior,
        likelihood_draws=kept,
        log_likelihood=log_likelihood,
        predictive=predictive_check(tuning.rule, draws, rng),
    )
