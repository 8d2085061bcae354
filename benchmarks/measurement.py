"""Simulates the studies behind the thresholds of the verdict on measurement.

    ./run python benchmarks/measurement.py [--repeats 2] [--out cases.csv]

Each simulated study is fitted with a normal population, and again on the true preferences. Its
measurement has failed if the two marginal effects of r differ by more than a fifth.
"""

import argparse
import itertools

import numpy as np
import pandas as pd

from prefreg.checks.assess import SIDE_ESS, resolution
from prefreg.checks.judgement import judge
from prefreg.checks.shortcuts import with_regressors
from prefreg.data.selection import build_sample
from prefreg.inference.fit import fit_problem
from prefreg.model.assembly import build_problem
from prefreg.model.choices import raw_choices
from prefreg.study.load import study_from

PEOPLE = 500
TOLERANCE = 0.2
# Cut-offs, as quantiles of the population
TASKS = {
    "20 equal groups": np.arange(1, 20) / 20,
    "8 equal groups": np.arange(1, 8) / 8,
    "4 equal groups": np.arange(1, 4) / 4,
    "3 equal groups": np.arange(1, 3) / 3,
    **{f"top {top}% open": np.linspace(0.02, 1 - top / 100, 8) for top in (20, 35, 50, 65, 80)},
}
# All have a standard deviation of 1.
POPULATIONS = {
    "normal": lambda rng: rng.normal(size=PEOPLE),
    "right-skewed": lambda rng: rng.gamma(6, size=PEOPLE) / np.sqrt(6),
    "left-skewed": lambda rng: -rng.gamma(6, size=PEOPLE) / np.sqrt(6),
}
OUTCOMES = {
    "logit": lambda rng, r: (r + rng.logistic(size=PEOPLE) > 0).astype(float),
    "linear": lambda rng, r: r + rng.normal(size=PEOPLE),
}


def simulate(task: str, population: str, family: str, seed: int) -> dict[str, object]:
    """One study's checks, and its effect's relative error."""
    rng = np.random.default_rng(seed)
    r = POPULATIONS[population](rng)
    r -= r.mean()
    edges = np.concatenate([[np.nan], np.quantile(r, TASKS[task]), [np.nan]])
    cell = np.searchsorted(edges[1:-1], r)
    data = pd.DataFrame(
        {"y": OUTCOMES[family](rng, r), "low": edges[cell], "high": edges[cell + 1]}
    )
    study = study_from(
        {
            "formula": "y ~ r",
            "family": family,
            "preferences": {"r": {"task": "interval", "lower": "low", "upper": "high"}},
            "sampling": {"ess": SIDE_ESS, "chains": 2, "seed": seed},
        }
    )
    sample = build_sample(study, data)
    problem = build_problem(study, sample)
    joint = fit_problem(problem, study.sampling)
    alone = fit_problem(problem.without_outcome(), study.sampling)
    known = fit_problem(with_regressors(problem, {0: r}), study.sampling, by_person=False)
    case: dict[str, object] = {"task": task, "population": population, "family": family}
    if any(fit.diagnostics.failure for fit in (joint, alone, known)):
        return case
    checks = resolution(
        problem.preferences[0], raw_choices(study, sample), alone.people, joint.people
    )
    return case | {
        "resolved": checks.resolved_share,
        "moved": checks.moved_rms,
        "error": abs(joint.effects["mfx:r"].mean() / known.effects["mfx:r"].mean() - 1),
        "well_measured": judge([checks], [])[0],
    }


def report(cases: pd.DataFrame) -> None:
    """How often the measurement fails, by each check and by the verdict."""
    fitted = cases.dropna(subset="error").assign(failed=lambda table: table["error"] > TOLERANCE)
    print(f"{len(fitted)} of {len(cases)} studies passed their diagnostics.")
    for groups in (
        pd.cut(fitted["resolved"], [0, 0.6, 0.75, 0.85, 1]),
        pd.cut(fitted["moved"], [0, 0.1, 0.2, 0.3, np.inf]),
        fitted["well_measured"],
    ):
        table = fitted.groupby(groups).agg(
            studies=("error", "size"), median_error=("error", "median"), failed=("failed", "sum")
        )
        print(f"\n{table.round(2)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--out", help="write a row for each study to this CSV file")
    arguments = parser.parse_args()
    grid = itertools.product(range(arguments.repeats), TASKS, POPULATIONS, OUTCOMES)
    cases = []
    for seed, (_, task, population, family) in enumerate(grid):
        cases.append(simulate(task, population, family, seed))
        if arguments.out:
            pd.DataFrame(cases).to_csv(arguments.out, index=False)
    report(pd.DataFrame(cases))


if __name__ == "__main__":
    main()
