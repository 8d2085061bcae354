"""Which columns a study uses, and how."""

from dataclasses import dataclass

from prefreg.expressions.formula import read_formula, read_terms
from prefreg.study.schema import Study


@dataclass(frozen=True)
class Usage:
    """The data columns that the regression, the population means and the effects need."""

    outcome: str | None  # if it is a plain column
    columns: list[str]  # the outcome's come first
    categorical: set[str]  # those that are never a term by themselves, outside C()


def usage_of(study: Study) -> Usage:
    """Read from the study alone."""
    outcome, terms = read_formula(study.formula)
    factors = terms.factors
    for preference in study.preferences.values():
        factors += read_terms(preference.population.mean or "1").factors
    bounds = [name for name in (study.outcome.lower, study.outcome.upper) if name]
    if not bounds:
        factors.append(outcome)
    groups = [name for name in (study.effects_by, study.explain_gap) if name]
    names = {*bounds, *groups, *(name for factor in factors for name in factor.columns)}
    plain = outcome.label if outcome.is_column and not bounds else None
    plain = None if plain in study.preferences else plain
    columns = sorted(names.difference(study.preferences), key=lambda name: (name != plain, name))
    terms_alone = [each.columns[0] for each in factors if each.is_column and not each.categorical]
    return Usage(plain, columns, names.difference(bounds, terms_alone))
