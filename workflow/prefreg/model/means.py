"""What the mean of each preference's population depends on."""

from dataclasses import replace

import pandas as pd

from prefreg.data.groups import PERSON, is_constant
from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.formula import GroupTerm, Terms, read_terms
from prefreg.model.matrix import Design
from prefreg.model.rank import require_full_rank
from prefreg.study.schema import Study


def population_mean(
    name: str, study: Study, sample: Sample, formula: Terms
) -> tuple[Terms, Design]:
    """As stated, or else from the right-hand side of the formula."""
    place = f"preferences.{name}.population.mean"
    if stated := study.preferences[name].population.mean:
        terms = read_terms(stated)
        for column in terms.columns:
            if column in study.preferences or column not in sample.people:
                raise InputError(
                    f"{place}: {column} is not a column that is constant within each person."
                )
    elif study.explained:
        place, terms = "formula", formula
    else:
        place += " (by default, the formula's person-level terms)"
        terms = _person_level(formula, study, sample)
    if not (terms.terms or terms.constant):
        raise InputError(f"{place}: it has no terms. Write `1` for a constant.")
    first_rows = sample.rows[~sample.person.duplicated().to_numpy()].reset_index(drop=True)
    design = Design(terms, first_rows, sample.codebook, place)
    require_full_rank(design.x, design.names, place)
    return terms, design


def _person_level(formula: Terms, study: Study, sample: Sample) -> Terms:
    covariates = (
        tuple(factor for factor in term if not study.preferences.keys() & set(factor.columns))
        for term in formula.terms
    )
    by_person = {
        frozenset(term): term
        for term in covariates
        if term and all(column in sample.people for factor in term for column in factor.columns)
    }
    terms = Terms(tuple(sorted(by_person.values(), key=len)), constant=True)
    return replace(terms, groups=_assigned_by(terms.columns, formula, sample))


def _assigned_by(columns: list[str], formula: Terms, sample: Sample) -> tuple[GroupTerm, ...]:
    """An intercept for the largest groups within which each column is constant.

    Without it, a treatment's effect on the preference would be as overconfident as its effect on
    the outcome. Other groupings would only cost time.
    """
    person = sample.person.to_numpy()
    shared = {
        term.by: groups.codes
        for term in formula.groups
        if (groups := sample.groups[term.by]).name != PERSON
        and is_constant(groups.codes, within=person)
    }
    largest_first = sorted(shared, key=lambda by: shared[by].max())
    found = []
    for column in columns:
        values = pd.factorize(sample.rows[column].array)[0]
        found += [by for by in largest_first if is_constant(values, within=shared[by])][:1]
    return tuple(GroupTerm(Terms((), constant=True), by) for by in dict.fromkeys(found))
