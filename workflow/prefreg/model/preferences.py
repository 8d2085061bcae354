"""How each preference enters the formula, and its population."""

import ast
from dataclasses import replace

import numpy as np

from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor
from prefreg.expressions.formula import Terms, read_terms
from prefreg.model.choices import describe_answers
from prefreg.model.matrix import Design
from prefreg.model.measures import build_measures
from prefreg.model.priors import (
    PriorBook,
    Spread,
    population_defaults,
    robust_spread,
    with_priors,
)
from prefreg.model.problem import Preference
from prefreg.model.rank import require_full_rank
from prefreg.model.scales import natural_range, to_population
from prefreg.study.preference import LOG_TERMS
from prefreg.study.schema import Study


def find_regressors(study: Study, terms: Terms) -> dict[str, Factor]:
    """For each preference in the formula, the one factor as which it enters."""
    found: dict[str, Factor] = {}
    for factor in terms.factors:
        for name in (name for name in factor.columns if name in study.preferences):
            _check_form(factor, name, study.preferences[name].scale)
            if found.setdefault(name, factor) != factor:
                raise InputError(f"formula: use {found[name].label} or {factor.label}, not both.")
    for term in terms.terms:
        if len(both := [factor.label for factor in term if factor in found.values()]) > 1:
            raise InputError(
                f"formula: {':'.join(both)} multiplies preferences. Use one in a term."
            )
    return found


def _check_form(factor: Factor, name: str, scale: str) -> None:
    written = ast.unparse(factor.node).removeprefix("np.")
    forms = {each: form.format(name) for each, form in LOG_TERMS.items()}
    allowed = [name, *([forms[scale]] if scale in forms else [])]
    if written in allowed and not factor.categorical:
        return
    hint = f"For an interaction, write {name}:column."
    for other, form in forms.items():
        if written == form:
            hint = f"For {form}, give {name} `population: {{scale: {other}}}`."
    raise InputError(
        f"formula: the preference {name} can enter as {' or '.join(allowed)}, but not as "
        f"{factor.label}. {hint}"
    )


def mean_design(name: str, study: Study, sample: Sample, terms: Terms) -> Design:
    """The design of a population's mean: as stated, or the formula's person-level covariates."""
    place = f"preferences.{name}.population.mean"
    if stated := study.preferences[name].population.mean:
        terms = read_terms(stated)
        for column in terms.columns:
            if column in study.preferences or column not in sample.people:
                raise InputError(
                    f"{place}: {column} is not a column that is constant within each person."
                )
        if not (terms.terms or terms.constant):
            raise InputError(f"{place}: it has no terms. Write `1` for a constant.")
    else:
        place += " (by default, the formula's person-level terms)"
        covariates = (
            tuple(factor for factor in term if not study.preferences.keys() & set(factor.columns))
            for term in terms.terms
        )
        by_person = {
            frozenset(term): term
            for term in covariates
            if term and all(column in sample.people for factor in term for column in factor.columns)
        }
        terms = replace(terms, terms=tuple(sorted(by_person.values(), key=len)), constant=True)
    first_rows = sample.rows[~sample.person.duplicated().to_numpy()].reset_index(drop=True)
    design = Design(terms, first_rows, sample.codebook, place)
    require_full_rank(design.x, design.names, place)
    return design


def build_preference(
    name: str, study: Study, sample: Sample, factor: Factor | None, mean: Design, book: PriorBook
) -> tuple[Preference, Spread]:
    """A preference, and the rough spread of its regressor."""
    keys = study.preferences[name]
    measures = build_measures(name, study, sample.measurements[name], book)
    measurement = next(iter(sample.measurements[name].values()))
    cells = measurement.cells
    midpoints = describe_answers(measurement).midpoint[measurement.answer]
    if np.isnan(midpoints).all():
        raise InputError(f"preferences.{name}: nobody in the sample answered the task.")
    edges = cells[["lower", "upper"]].to_numpy(float).ravel()
    on_scale = to_population(keys.scale, midpoints), to_population(keys.scale, edges)
    if not keys.population.jacobian and (keys.scale == "identity" or on_scale[1].max() == np.inf):
        raise InputError(
            f"preferences.{name}: `jacobian: false` needs a log scale, and `limits` that close the "
            "open intervals. Without them the posterior is improper."
        )
    population, sd_prior = population_defaults(*on_scale)
    natural = factor is None or factor.is_column
    preference = Preference(
        name=name,
        scale=keys.scale,
        regressor="natural" if natural else "population",
        term=factor.label if factor else name,
        measures=measures,
        limits=np.clip(keys.limits or (-np.inf, np.inf), *natural_range(keys.scale)).tolist(),
        mean=with_priors(mean, book, population, population=name),
        sd_prior=book.prior(sd_prior, f"sd({name})"),
        jacobian=keys.population.jacobian,
        reliability=keys.reliability,
    )
    return preference, robust_spread(midpoints, edges) if natural else robust_spread(*on_scale)
