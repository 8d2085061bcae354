"""The studies that are timed, and their data."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from prefreg.chapter.catalogue import STUDIES
from prefreg.chapter.cleaning import write_cleaned
from prefreg.chapter.sources import locate
from prefreg.paths import ROOT
from prefreg.simulation.experiment import simulate
from prefreg.study.load import load_study, study_from

# The chapter's published studies: the baseline's name for each listing, and the iterations that
# the chapter runs over all chains, warm-up included.
LISTINGS = {
    "competition": ("probit", 4 * 2000),
    "cooperation": ("relogit", 8 * 10_000),
    "trust_binary": ("logit", 8 * 10_000),
    "trust_scale": ("ologit", 8 * 10_000),
}
EXAMPLES = {
    path.stem: path
    for source in ("beaud", "pitts", "shrum")
    for path in sorted((ROOT / "examples" / "real").glob(f"{source}-*.yaml"))
}

_RISK = {"task": "holt_laury", "column": "safe", "coding": "safe_count"}
_RISK_BY_ROW = {
    "task": "holt_laury",
    "columns": [f"row{row}" for row in range(1, 11)],
    "codes": {"safe": "A", "risky": "B"},
    "inconsistent": "mistakes",
}
_TIME = {
    "task": "time_list",
    "column": "patient",
    "coding": "later_count",
    "sooner": 18,
    "later": [18.2, 18.5, 19, 19.5, 20, 21, 22, 24, 27],
}
# `age` is continuous and, by default, enters the population's mean, so no two people are alike.
_LOGIT = {"formula": "y ~ r + female + age", "family": "logit", "preferences": {"r": _RISK}}
_BOTH = {"formula": "y ~ r + log(delta) + female + age"}

FAMILIES: dict[str, dict[str, Any]] = {
    **{
        family: {"family": family}
        for family in ("logit", "probit", "ordered_logit", "ordered_probit", "linear")
    },
    "interval": {"family": "interval", "outcome": {"lower": "low", "upper": "high"}},
    "panel": {"formula": "y ~ r + female + age + treated + (1 | id)", "id": "id"},
    "two_preferences": _BOTH | {"preferences": {"r": _RISK, "delta": _TIME}},
}
EXTENSIONS: dict[str, dict[str, Any]] = {
    "mistakes": {"preferences": {"r": _RISK_BY_ROW}},
    "attrition": {"preferences": {"r": _RISK | {"missing": "keep"}}},
    "moving_bounds": _BOTH
    | {"preferences": {"r": _RISK, "delta": _TIME | {"risk": "r", "wealth": 1}}},
    "groups": {"formula": "y ~ r*female + age", "effects_by": "female", "explain_gap": "female"},
}

_TRUTH = {
    "Intercept": 0.2,
    "r": -0.6,
    "log(delta)": -0.4,
    "female": -0.3,
    "r:female": -0.3,
    "age": 0.2,
    "treated": 0.4,
    "sigma": 1.0,
    "mean(r)": 0.35,
    "mean(r):female": 0.15,
    "sd(r)": 0.5,
    "mean(delta)": -2.3,
    "sd(delta)": 0.9,
    "cor(r,delta)": 0.2,
}
_CUTS = {f"cut[{number}]": cut for number, cut in enumerate([-1.3, -0.5, 0.2, 1.0], 1)}
_MORE_TRUTH = {
    "ordered_logit": _CUTS,
    "ordered_probit": _CUTS,
    "panel": {"sd(person)": 0.8},
    "mistakes": {"error_scale(r)": 0.08, "careless(r):random": 0.05},
}
_PANEL_ROUNDS = 8


def write_study(case: str, people: int | None, seed: int, raw: Path | None, folder: Path) -> Path:
    """The case's study file, at the default precision. One seed gives the same data each time."""
    if people:
        keys = _LOGIT | (FAMILIES | EXTENSIONS)[case]
        _write_simulated(case, keys, people, seed, folder / "data.csv")
        keys |= {"data": "data.csv"}
    elif case in LISTINGS:
        published = STUDIES[f"{case}-published"]
        data = load_study(published).data_files()[0]
        write_cleaned(data.stem, locate(raw, folder)[data.stem], folder)
        keys = {"based_on": str(published), "data": data.name}
    else:
        keys = {"based_on": str(EXAMPLES[case])}
    path = folder / "study.yaml"
    path.write_text(json.dumps(keys | {"sampling": {"seed": seed}}, indent=1))
    return path


def _write_simulated(case: str, keys: dict[str, Any], people: int, seed: int, path: Path) -> None:
    rng = np.random.default_rng([seed, people])
    truth = _TRUTH | _MORE_TRUTH.get(case, {})
    rounds = _PANEL_ROUNDS if case == "panel" else 1
    data = simulate(study_from(keys), truth, people, rng, rounds).data
    if case == "attrition":
        data.loc[rng.random(people) < 1 / 3, "safe"] = np.nan
    data.to_csv(path, index=False)
