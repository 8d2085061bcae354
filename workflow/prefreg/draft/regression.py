"""Drafts a study's formula and family."""

from collections.abc import Iterable

import pandas as pd

from prefreg.data import ids
from prefreg.data.clustering import Cluster, find_clusters
from prefreg.data.dataset import Dataset
from prefreg.data.flow import Flow
from prefreg.data.groups import readable_codes
from prefreg.draft import roles
from prefreg.draft.quoting import entry, one_line, scalar, term
from prefreg.expressions.column import Column
from prefreg.families import FAMILIES
from prefreg.study.schema import ID_JOINER


def regression(
    data: Dataset, table: pd.DataFrame, identifier: list[str], regressors: dict[str, str]
) -> list[str]:
    """`table` has the columns that are no id and no task's. `regressors` are by preference."""
    labelled = [name for name, about in data.described.items() if about.labels]
    covariates = roles.find_covariates(table, labelled)
    terms = [f"C({term(name)})" if coded else term(name) for name, coded in covariates.items()]
    clusters = _clusters(data, identifier, covariates)
    terms += [f"(1 | {term(each.column)})" for each in clusters]
    reasons = [
        one_line(f"# CHECK: {each.regressor} is constant within each {each.column}.", 200)
        for each in clusters
    ]
    return [*reasons, *_with_outcome(table.drop(columns=list(covariates)), regressors, terms)]


def _clusters(data: Dataset, identifier: list[str], covariates: Iterable[str]) -> list[Cluster]:
    table = ids.one_file(data)
    people = Column(pd.Series(table.row_numbers))
    if identifier:
        people = ids.read_ids(table, ID_JOINER.join(identifier))
    regressors = readable_codes(table, covariates)
    unnameable = [name for name in table.names if "`" in name]
    return list(find_clusters(Flow(table, people, []), regressors, [*regressors, *unnameable]))


def _with_outcome(table: pd.DataFrame, regressors: dict[str, str], terms: list[str]) -> list[str]:
    candidates = roles.outcome_candidates(table)
    named = [name for name in candidates if roles.named_as_outcome(name)]
    families = ", ".join(name for name in FAMILIES if name != "probit_approx")
    explaining = _formula(next(iter(regressors)), terms)
    terms = [*regressors.values(), *terms]
    if not candidates:
        return [
            "# CHECK: no column looks like an outcome, so the preference is the outcome.",
            explaining,
        ]
    if len(named) != 1:
        return [
            f"# FILL IN: put the outcome in place of OUTCOME.{listed(named or candidates)}",
            _formula("OUTCOME", terms),
            entry("family:", f"FILL IN: {families}"),
            "# Or, in place of both lines, to explain the preference itself:",
            f"# {explaining}",
        ]
    family = roles.family_of(table[named[0]])
    return [
        "# CHECK: the outcome and the covariates were chosen by their names.",
        _formula(term(named[0]), terms),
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
