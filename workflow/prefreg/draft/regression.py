"""Drafts a study's formula and family."""

from collections.abc import Collection

import pandas as pd

from prefreg.draft import roles
from prefreg.draft.quoting import entry, one_line, scalar, term
from prefreg.families import FAMILIES


def regression(table: pd.DataFrame, labelled: Collection[str], regressors: list[str]) -> list[str]:
    """`table` has the columns that are no id and no task's."""
    covariates = roles.find_covariates(table, labelled)
    terms = [f"C({term(name)})" if coded else term(name) for name, coded in covariates.items()]
    candidates = roles.outcome_candidates(table.drop(columns=list(covariates)))
    named = [name for name in candidates if roles.named_as_outcome(name)]
    families = ", ".join(name for name in FAMILIES if name != "probit_approx")
    if len(named) != 1:
        return [
            f"# FILL IN: put the outcome in place of OUTCOME.{listed(named or candidates)}",
            _formula("OUTCOME", regressors + terms),
            entry("family:", f"FILL IN: {families}"),
        ]
    family = roles.family_of(table[named[0]])
    return [
        "# CHECK: the outcome and the covariates were chosen by their names.",
        _formula(term(named[0]), regressors + terms),
        entry(f"family: {family}", families),
        *(_censoring(table[named[0]]) if family == "linear" else []),
    ]


def listed(candidates: list[str]) -> str:
    """A sentence with the first few."""
    names = ", ".join(one_line(name, 40) for name in candidates[:12])
    return f" Candidates: {names}{', ...' if candidates[12:] else '.'}" if names else ""


def _formula(outcome: str, terms: list[str]) -> str:
    formula = f"{outcome} ~ {' + '.join(terms) or 1}"
    return f"formula: {formula if formula.isascii() and '`' not in formula else scalar(formula)}"


def _censoring(outcome: pd.Series) -> list[str]:
    """A line to use if the outcome piles up at an end of its range."""
    ends = {"censor_below": outcome.min(), "censor_above": outcome.max()}
    piles = [
        f"{key}: {end:g}"
        for key, end in ends.items()
        if (outcome == end).sum() >= max(5, len(outcome) / 20)
    ]
    line = f"# outcome: {{{', '.join(piles)}}}"
    return [entry(line, "CHECK: if it is censored, use this with family interval")] if piles else []
