"""Which columns a study uses, and how. However it spells one, that is one variable."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from prefreg.data.joined import JoinedFiles
from prefreg.errors import InputError
from prefreg.expressions.factors import shared_references
from prefreg.expressions.formula import read_formula, read_terms, respell
from prefreg.expressions.stata import PREFIXED
from prefreg.expressions.syntax import TOKEN, has_cases
from prefreg.study.schema import Study


@dataclass(frozen=True)
class Usage:
    """The data columns that the regression, the population means and the effects need."""

    outcome: str | None  # if it is a plain column
    columns: list[str]  # as they first appear
    covariates: list[str]  # those on the formula's right
    categorical: set[str]  # those that are never a term by themselves, outside C()
    in_c: set[str]  # those of them that are in C()
    amounts: set[str]  # those whose size matters to some term
    references: dict[str, str]
    regressors: list[str]  # those on the right of the formula or of a population's mean
    plain_terms: list[str]  # those of them that enter as they are, or in C()
    groupings: list[tuple[str, ...]]  # the columns after each bar
    slope_columns: list[str]  # those before a bar

    @property
    def group_columns(self) -> list[str]:
        return list(dict.fromkeys(name for by in self.groupings for name in by))


def usage_of(study: Study) -> Usage:
    """Read from the study alone."""
    outcome, terms = read_formula(study.formula)
    bounds = [name for name in (study.outcome.lower, study.outcome.upper) if name]
    sides = [terms, *(read_terms(p.population.mean or "1") for p in study.preferences.values())]
    right = [factor for side in sides for factor in side.factors]
    factors = [outcome] * (not bounds) + right
    groups = [name for name in (study.effects_by, study.explain_gap) if name]
    named = [*bounds, *(name for factor in factors for name in factor.columns), *groups]
    columns = [name for name in dict.fromkeys(named) if name not in study.preferences]
    alone = [each for each in factors if each.is_column]
    categorical = set(columns).difference(bounds, (x.label for x in alone if not x.categorical))
    return Usage(
        outcome=outcome.label if outcome.label in columns and not bounds else None,
        columns=columns,
        covariates=[name for name in terms.columns if name in columns],
        categorical=categorical,
        in_c=categorical.intersection(each.columns[0] for each in alone),
        amounts={
            name
            for each in factors
            if not (each.categorical or has_cases(each.node))
            for name in each.columns
        },
        references=shared_references(factors),
        regressors=[name for name in columns if any(name in each.columns for each in right)],
        plain_terms=[x.columns[0] for x in right if x.is_column and x.columns[0] in columns],
        groupings=list(dict.fromkeys(each.by for side in sides for each in side.groups)),
        slope_columns=[name for side in sides for g in side.groups for name in g.terms.columns],
    )


def find_spellings(study: Study, table: JoinedFiles) -> dict[str, str]:
    """For each other way in which the study names a column, the way that it does first."""
    spellings = {name: name for name in table.names if PREFIXED.fullmatch(name)}
    first: dict[str, str] = {}
    stated = [name for name in study.effects if table.has(name)]
    usage = usage_of(respelt(study, spellings))
    slopes = [name for name in usage.slope_columns if table.has(name)]
    for name in usage.columns + stated + slopes:
        if (usual := first.setdefault(table.find(name, study.preferences), name)) != name:
            spellings[name] = usual
    return spellings


def respelt(study: Study, spellings: Mapping[str, str]) -> Study:
    """The study with one name for each variable."""
    if not spellings:
        return study
    preferences = dict(study.preferences)
    for name, keys in preferences.items():
        if mean := keys.population.mean:
            population = keys.population.model_copy(update={"mean": respell(mean, spellings)})
            preferences[name] = keys.model_copy(update={"population": population})
    changes = {
        "formula": respell(study.formula, spellings),
        "preferences": preferences,
        "effects": {spellings.get(name, name): how for name, how in study.effects.items()},
        "effects_by": spellings.get(study.effects_by or "", study.effects_by),
        "explain_gap": spellings.get(study.explain_gap or "", study.explain_gap),
    }
    return study.model_copy(update=changes)


def refuse_cut_formula(study: Study, table: JoinedFiles) -> None:
    """YAML takes " # x" for a comment. One that names only variables was meant as terms."""
    rest = study.formula_comment or ""
    names = [
        re.sub(r"^(?:i|c|ib\d+|L\d*)\.", "", token["name"] or token["quoted"])
        for token in TOKEN.finditer(rest)
        if token["quoted"] or (token["name"] and not rest[token.end() :].startswith("("))
    ]
    if names and all(name in study.preferences or table.has(name) for name in names):
        raise InputError(
            f"formula: YAML reads '{rest}' as a comment. To keep it, put the whole formula in "
            f'quotes: "{study.formula} {rest}". If it is a comment, move it to a line of its own.'
        )
