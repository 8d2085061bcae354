"""One attempt at a fit: warm up, then draw until the results are precise or the budget is spent."""

from dataclasses import dataclass

import numpy as np
from arviz_stats.base import array_stats
from scipy.special import ndtr, ndtri

from prefreg.inference.arrays import spaced
from prefreg.inference.averaging import marginal_effects
from prefreg.inference.draws import Draws
from prefreg.inference.engine import Engine, Stretch
from prefreg.inference.medians import effects_on_medians
from prefreg.inference.refinement import CHECK_DRAWS, measure_error, tolerance
from prefreg.inference.tuning import Tuning
from prefreg.model.problem import Floats
from prefreg.study.sampling import Sampling

MOST_RHAT = 1.01
MOST_DIVERGENT = 0.001  # share of the draws, once a careful retry has been made
_FIRST_ITERATIONS = 80
_USUAL_DRAWS = 1100  # with fewer, even independent draws often have an R-hat above the limit


@dataclass(frozen=True)
class Caution:
    """How cautiously an attempt samples, and how much it then forgives."""

    acceptance: float
    warmup: int
    dispersion: float  # of the starts, in posterior sds
    divergent: float  # the share of divergent draws that passes
    least_efficiency: float  # ESS for each draw, below which a retry is quicker than going on


CAUTIONS = (
    Caution(0.8, 40, 2.0, 0.0, 0.05),
    Caution(0.95, 100, 1.5, MOST_DIVERGENT, 0.0),
    Caution(0.995, 200, 1.0, MOST_DIVERGENT, 0.0),
)


@dataclass(frozen=True)
class Attempt:
    """The draws of one attempt, and their diagnostics."""

    tuning: Tuning
    run: Stretch
    reported: dict[str, Floats]  # (chains, iterations)
    ess: dict[str, float]
    rhat: dict[str, float]
    quadrature_error: float | None

    @property
    def divergences(self) -> int:
        """Over all chains."""
        return int(self.run.stats["diverging"].sum())

    def faults(self, sampling: Sampling, caution: Caution) -> dict[str, str]:
        """What is wrong, by kind."""
        found, draws = {}, len(self.run.flat)
        worst, scarcest = (
            max(self.rhat, key=self.rhat.__getitem__),
            min(self.ess, key=self.ess.__getitem__),
        )
        if self.rhat[worst] > MOST_RHAT:
            found["rhat"] = f"R-hat of {worst} is {self.rhat[worst]:.3f}, above {MOST_RHAT}"
        if self.ess[scarcest] < sampling.ess:
            found["ess"] = (
                f"bulk ESS of {scarcest} is {self.ess[scarcest]:.0f} from {draws} draws, "
                f"below {sampling.ess}"
            )
        if self.divergences > caution.divergent * draws:
            found["divergences"] = f"{self.divergences} of {draws} draws diverged"
        if not (self.quadrature_error or 0) <= tolerance(sampling.ess):
            found["quadrature"] = f"the quadrature's error is {self.quadrature_error:.2g}"
        return found


def warm_up(
    engine: Engine,
    iterations: int,
    chains: int,
    caution: Caution,
    parallel: int,
    rng: np.random.Generator,
) -> Stretch:
    """Chains from dispersed starts, and their first draws."""
    starts = rng.standard_normal((chains, engine.tuning.size))
    starts[:, : len(engine.tuning.centre)] *= caution.dispersion
    step = engine.tuning.size**-0.25
    return engine.sample(
        starts, iterations, step, _seed(rng), parallel, caution.warmup, caution.acceptance
    )


def attempt(
    engine: Engine,
    sampling: Sampling,
    caution: Caution,
    parallel: int,
    rng: np.random.Generator,
    run: Stretch | None = None,
) -> Attempt:
    """Goes on from `run` if there is one, and stops early where going on could not help."""
    chains, tuning = sampling.chains, engine.tuning
    budget = max(sampling.max_draws // chains, 4)
    usual = -(-_USUAL_DRAWS // chains)
    if run is None or len(run.raw) > budget:
        run = warm_up(engine, min(_FIRST_ITERATIONS, budget), chains, caution, parallel, rng)
    latest, step = run, _step_size(run, caution)
    reported: dict[str, Floats] = {}
    while True:
        for name, draws in _quantities(tuning, tuning.draws(latest.flat), rng).items():
            by_chain = draws.reshape(-1, chains).T
            reported[name] = np.hstack([reported[name], by_chain]) if name in reported else by_chain
        error = _quadrature_error(tuning, run)
        result = Attempt(tuning, run, reported, *_convergence(reported), error)
        faults = result.faults(sampling, caution)
        done, ess = len(run.raw), min(result.ess.values())
        needed = done * max(1.08 * sampling.ess / ess, 1.3 if "rhat" in faults else 1.1)
        needed = max(needed, usual)
        hopeless = (
            "quadrature" in faults
            or result.divergences > 3 * caution.divergent * needed * chains
            or ess < caution.least_efficiency * done * chains
            or (needed > 4 * budget and done > budget / 10)
        )
        if not faults.keys() & {"ess", "rhat"} or hopeless or done >= budget:
            return result
        more = int(min(needed, max(6 * done, usual), budget)) - done
        latest = engine.sample(run.raw[-1], max(more, 1), step, _seed(rng), parallel)
        run = run.followed_by(latest)


def _quadrature_error(tuning: Tuning, run: Stretch) -> float | None:
    if not tuning.density:
        return None
    checked = tuning.draws(run.flat[spaced(len(run.flat), 2 * CHECK_DRAWS)])
    return measure_error(tuning.rule, tuning.density, checked)


def _step_size(run: Stretch, caution: Caution) -> float:
    """The chains' adapted step, or a longer one where the posterior is very nearly normal.

    On a standard normal, three steps of length 1 make the half turn that otherwise takes seven.
    """
    step = float(np.exp(np.log(run.stats["step_size"][0]).mean()))
    # The energy's error, which sets the acceptance rate, grows as the square of the step.
    acceptance_at_one = 2 * ndtr(ndtri(run.stats["acceptance_rate"].mean() / 2) / step**2)
    return 1.0 if caution is CAUTIONS[0] and acceptance_at_one > 0.7 else step


def _seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**31))


def _quantities(tuning: Tuning, draws: Draws, rng: np.random.Generator) -> dict[str, Floats]:
    layout = tuning.joint.layout
    names = [parameter.name for parameter in layout.parameters]
    parameters = dict(zip(names, layout.reported(draws.theta).T, strict=True))
    for model in tuning.joint.answer_models:
        parameters |= model.derived(draws.theta)
    parameters |= effects_on_medians(tuning.joint, draws.theta)
    return parameters | marginal_effects(tuning.rule, draws, rng)


def _convergence(reported: dict[str, Floats]) -> tuple[dict[str, float], dict[str, float]]:
    """ESS and R-hat. An effect that is always zero has neither; a stuck parameter fails both."""
    ess, rhat = {}, {}
    for name, draws in reported.items():
        if draws.any():
            moved = np.isfinite(draws).all() and np.ptp(draws, axis=1).all()
            ess[name] = float(array_stats.ess(draws)) if moved else 1.0
            rhat[name] = float(array_stats.rhat(draws)) if moved else np.inf
    return ess, rhat
