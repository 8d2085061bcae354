"""Fit folders made without sampling, from draws whose distribution is known."""

import numpy as np
import pandas as pd
import pytest

from prefreg.checks.assessment import Assessment, Comparison, Estimate, Resolution
from prefreg.inference.posterior import Diagnostics, Posterior, PredictiveCheck
from prefreg.model.estimand import Estimand
from prefreg.model.problem import Outcome, Prior, Problem, Regression
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.records import StudyRecord, write_record
from prefreg.reporting.store import save_fit

OUTCOMES = np.random.default_rng(0).normal(1.0, 1.0, 40)
IDS = [f"participant-{number}" for number in range(40)]


@pytest.fixture(scope="session")
def hostile():
    """Text that means something to HTML, Jinja, LaTeX, mathtext, Markdown or netCDF."""
    return r"<script>alert(1)</script> {{ 7*7 }} $\bad{$ a/b|c_d & 100% é δ"


def _posterior(term="age", y=OUTCOMES, shift=0.0, ids=IDS, **diagnostics):
    """The mean of unit-variance normal outcomes under a flat prior, moved by `shift`."""
    rng = np.random.default_rng(1)
    mean = rng.normal(y.mean() + shift, len(y) ** -0.5, (4, 500))
    slope = rng.normal(-0.5, 0.1, (4, 500))
    kept = np.arange(0, 500, 2)
    passed = {"draws": 2000, "chains": 4, "divergences": 0, "min_ess_bulk": 2000, "max_rhat": 1.001}
    return Posterior(
        Diagnostics(
            n=len(y), people=len(y), seed=77, cpu_s=1.5, attempts=1, **passed | diagnostics
        ),
        coefficients={"Intercept": mean, term: slope},
        parameters={"sigma": np.ones((4, 500))},
        effects={f"mfx:{term}": slope / 4, "mfx:r": slope / 2},
        estimands={f"mfx:{term}": Estimand(variable=term), "mfx:r": Estimand(variable="r")},
        sample_stats={"lp": -(slope**2), "diverging": np.zeros((4, 500), bool)},
        log_prior=-0.5 * (slope / 0.1) ** 2,
        log_likelihood=np.float32(-0.5 * (y - mean[:, kept, None]) ** 2 - 0.5 * np.log(2 * np.pi)),
        likelihood_draws=kept,
        people=pd.DataFrame({"id": ids, "preference": "r", "mean": y}),
        predictive=PredictiveCheck(
            ["low", term], np.array([0.3, 0.7]), rng.dirichlet([20, 45], 200)
        ),
    )


def _assessment(term):
    def comparison(method, mean):
        spread = {"sd": 0.025, "lower": mean - 0.05, "median": mean, "upper": mean + 0.05}
        estimates = [Estimate(term=f"mfx:{name}", mean=mean, **spread) for name in ("r", term)]
        return Comparison(method=method, people=40, estimates=estimates)

    return Assessment(
        preferences=[Resolution(preference="r", term="r", open_share=0.25, resolved_share=0.8)],
        prior_sensitivity={f"mfx:{term}": 0.02},
        comparisons=[comparison("joint", -0.125), comparison("midpoint", -0.04)],
        well_measured=True,
        verdict="The task measures r well.",
    )


def _write_fit(folder, term="age", family="linear", y=OUTCOMES, ids=IDS, **options):
    simulated, notes = options.pop("simulated", False), options.pop("notes", [])
    posterior = _posterior(term, y, ids=ids, **options)
    save_fit(folder, posterior, inputs={str(folder / "trial.csv"): "ab" * 32}, simulated=simulated)
    study = StudyRecord(
        name=folder.name,
        title=f"Effect of {term}",
        formula=f"y ~ r + {term}",
        family=family,
        simulated=simulated,
        notes=notes,
        study={"data": str(folder), "preferences": {"r": {"task": "holt_laury"}}},
    )
    problem = Problem(
        people=ids,
        outcome=Outcome(name="y", family=family, person=np.arange(len(y)), lower=y, upper=y),
        regression=Regression(terms=["Intercept"], x=np.ones((len(y), 1)), priors=[Prior()]),
        multiplies=[-1],
        preferences=[],
    )
    for name, record in {
        "study": study,
        "problem": problem,
        "measurement": _assessment(term),
    }.items():
        write_record(record, folder / f"{name}.json")
    tables = {
        "flow": {"step": ["read", f"missing {term}"], "dropped": [0, 3], "remaining": [43, 40]}
        | {"people": [43, 40]},
        "priors": {"parameter": [term], "prior": ["normal(0, 1)"]},
        "intervals": {"preference": "r", "choice": ["4", term], "people": [30, 10]}
        | {"lower": [-0.14, 0.15], "upper": [0.15, np.inf]},
    }
    for name, columns in tables.items():
        write_csv(pd.DataFrame(columns), folder / f"{name}.csv", simulated)
    return folder


@pytest.fixture(scope="session")
def make_posterior():
    return _posterior


@pytest.fixture(scope="session")
def write_fit():
    return _write_fit


@pytest.fixture(scope="session")
def outcomes():
    return OUTCOMES
