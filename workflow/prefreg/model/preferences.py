"""How each preference enters the formula, and its population."""

import ast
from dataclasses import replace

import numpy as np

from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.factors import Factor
from prefreg.expressions.formula import Terms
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
from prefreg.model.scales import natural_range, to_population
from prefreg.study.preference import LOG_TERMS
from prefreg.study.scale_names import on_scale
from prefreg.study.schema import Study


def find_regressors(study: Study, terms: Terms) -> dict[str, Factor]:
    """For each preference in the formula, the one factor as which it enters."""
    found: dict[str, Factor] = {}
    squares = find_squares(study, terms)
    for factor in (factor for factor in terms.factors if factor not in squares.values()):
        for name in (name for name in factor.columns if name in study.preferences):
            _check_form(factor, name, study.preferences[name].scale)
            if found.setdefault(name, factor) != factor:
                raise InputError(f"formula: use {found[name].label} or {factor.label}, not both.")
    for name, square in squares.items():
        base = _written(_squared(square))
        if name not in found or _written(found[name].node) != base:
            raise InputError(f"formula: {square.label} needs the term {base} beside it.")
    for term in terms.terms:
        if len(both := [f.label for f in term if f in (*found.values(), *squares.values())]) > 1:
            raise InputError(
                f"formula: {':'.join(both)} multiplies preferences. Use one in a term."
            )
    return found


def find_squares(study: Study, terms: Terms) -> dict[str, Factor]:
    """For each preference that has one, a factor such as I(r**2) or I(log(delta)**2)."""
    found: dict[str, Factor] = {}
    for factor in terms.factors:
        name, base = factor.columns[0], _squared(factor)
        if name in study.preferences and base and not factor.categorical:
            _check_form(replace(factor, node=base), name, study.preferences[name].scale)
            found.setdefault(name, factor)
    return found


def _squared(factor: Factor) -> ast.expr | None:
    match factor.node:
        case ast.BinOp(base, ast.Pow(), ast.Constant(2)):
            return base
    return None


def _written(node: ast.expr | None) -> str:
    return ast.unparse(node).removeprefix("np.") if node else ""


def _check_form(factor: Factor, name: str, scale: str) -> None:
    written = _written(factor.node)
    forms = {each: form.format(name) for each, form in LOG_TERMS.items()}
    allowed = [name, *([forms[scale]] if scale in forms else [])]
    if written in allowed and not factor.categorical:
        return
    hint = f"For an interaction, write {name}:column, and for a bend, {name} + I({name}**2)."
    for other, form in forms.items():
        if written == form:
            hint = f"For {form}, give {name} `population: {{scale: {other}}}`."
    raise InputError(
        f"formula: the preference {name} can enter as {' or '.join(allowed)}, but not as "
        f"{factor.label}. {hint}"
    )


def build_preference(
    name: str, study: Study, sample: Sample, factor: Factor | None, mean: Design, book: PriorBook
) -> tuple[Preference, Spread, Spread]:
    """A preference, and the rough spreads of its regressor and its population."""
    keys = study.preferences[name]
    measures = build_measures(name, study, sample.measurements[name], book)
    measurement = next(iter(sample.measurements[name].values()))
    cells = measurement.cells
    midpoints = describe_answers(measurement).midpoint[measurement.answer]
    if np.isnan(midpoints).all():
        raise InputError(f"preferences.{name}: nobody in the sample answered the task.")
    edges = cells[["lower", "upper"]].to_numpy(float).ravel()
    scaled = to_population(keys.scale, midpoints), to_population(keys.scale, edges)
    if not keys.population.jacobian and (keys.scale == "identity" or scaled[1].max() == np.inf):
        raise InputError(
            f"preferences.{name}: `jacobian: false` needs a log scale, and `limits` that close the "
            "open intervals. Without them the posterior is improper."
        )
    population, sd_prior = population_defaults(*scaled)
    named = on_scale(name, keys.scale)
    natural = factor is None or factor.is_column
    preference = Preference(
        name=name,
        scale=keys.scale,
        regressor="natural" if natural else "population",
        term=factor.label if factor else name,
        measures=measures,
        limits=np.clip(keys.limits or (-np.inf, np.inf), *natural_range(keys.scale)).tolist(),
        mean=with_priors(mean, book, population, population=named),
        sd_prior=book.prior(sd_prior, f"sd({named})"),
        jacobian=keys.population.jacobian,
        reliability=keys.reliability,
    )
    regressor = robust_spread(midpoints, edges) if natural else robust_spread(*scaled)
    return preference, regressor, population
