"""One marginal effect for each variable, however many terms it is in."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, to_number
from prefreg.expressions.factors import Factor
from prefreg.expressions.matching import find_level
from prefreg.keys import suggest
from prefreg.model.estimand import Estimand
from prefreg.model.matrix import MAX_CELLS, Array, Design
from prefreg.model.preference_effects import preference_effects
from prefreg.model.problem import Effect, Setting
from prefreg.study.schema import Contrast, Study

_STEP = 1e-6


def refuse_unknown_effects(study: Study, design: Design, preferences: Iterable[str]) -> None:
    """`effects` may name only the variables behind the formula's design, and its preferences."""
    columns = dict.fromkeys(name for factor in design.factors for name in factor.columns)
    columns |= dict.fromkeys(each for name in columns for each in _variables_of(name, design))
    columns |= dict.fromkeys(preferences)
    for name in study.effects:
        if name not in columns:
            raise InputError(
                f"effects: '{name}' is not a covariate of the formula. {suggest(name, columns)}"
            )


def marginal_effects(
    study: Study, design: Design, regressors: dict[str, Factor]
) -> dict[str, list[Effect]]:
    """The effects of each variable, in the formula's order."""
    effects: dict[str, list[Effect]] = {}
    for factor in dict.fromkeys(factor for term in design.term_of for factor in term):
        if factor not in design.factors:  # a preference, or its square
            name = factor.columns[0]
            effects[f"mfx:{name}"] = preference_effects(study, name, regressors[name])
            continue
        step = _is_step(factor, design) and not factor.is_column
        own = [column for column in factor.columns if not step or column in study.effects]
        behind = (_variables_of(each, design) + [each] * (each in study.effects) for each in own)
        for column in (name for names in behind for name in names):
            if column not in effects:
                effects[column] = _bounded(_of_column(column, design, study.effects.get(column)))
        if not own:
            effects[factor.label] = _bounded(_of_step(factor, design))
    return effects


def setting(design: Design, column: str, value: Any) -> Setting:
    """The design with everyone's `column` at `value`."""
    columns, x = design.changed(design.with_column(column, value, design.using(column)))
    if not np.isfinite(x).all():
        raise InputError(f"effects: the formula is undefined at {column} = {as_text(value)}.")
    return Setting(columns=columns, x=x)


def _variables_of(column: str, design: Design) -> list[str]:
    """A derived column that others determine, such as a square, has no effect of its own."""
    recipe = design.codebook[column].made_by
    return list(recipe.stands_for) if recipe and recipe.stands_for else [column]


def _is_step(factor: Factor, design: Design) -> bool:
    return factor in design.levels or factor.is_condition


def _bounded(effects: Iterator[Effect]) -> list[Effect]:
    kept, cells = [], 0
    for effect in effects:
        kept.append(effect)
        if (cells := cells + effect.before.x.size + effect.after.x.size) > MAX_CELLS:
            raise InputError(
                f"formula: effects such as {effect.name} need more than the limit of "
                f"{MAX_CELLS:,} numbers. Interact a variable with fewer categories."
            )
    return kept


def _against_first(estimands: list[Estimand], settings: Iterator[Setting]) -> Iterator[Effect]:
    before = next(settings)
    for estimand, after in zip(estimands, settings, strict=True):
        yield Effect(estimand=estimand, kind="contrast", before=before, after=after)


def _between(variable: str, start: Any, end: Any) -> list[Estimand]:
    return [Estimand(variable=variable, contrast=f"{as_text(end)} - {as_text(start)}")]


def _by_level(variable: str, levels: list[Any]) -> list[Estimand]:
    first, *others = map(str, levels)
    return [Estimand(variable=variable, level=x, contrast=f"{x} - {first}") for x in others]


def _of_levels(factor: Factor, design: Design) -> list[Estimand]:
    return _by_level(factor.label, design.level_names(factor, design.levels[factor]))


def _of_step(factor: Factor, design: Design) -> Iterator[Effect]:
    """A computed category or condition, such as I(age > 30), is a variable of its own."""
    levels = design.levels.get(factor, [0.0, 1.0])
    coded = factor in design.levels
    estimands = _of_levels(factor, design) if coded else _between(factor.label, *levels)
    changes = (design.changed({factor: np.full(len(design.x), level)}) for level in levels)
    return _against_first(estimands, (Setting(columns=columns, x=x) for columns, x in changes))


def _of_column(column: str, design: Design, stated: str | Contrast | None) -> Iterator[Effect]:
    if isinstance(stated, Contrast):
        ends = (_stated_setting(design, column, end) for end in (stated.from_, stated.to))
        return _against_first(_between(column, stated.from_, stated.to), ends)
    values = design.column(column).levels()
    coded = [factor for factor in design.levels if factor.is_column and factor.variable == column]
    if coded or design.data[column].dtype == "category":
        if stated:
            raise InputError(f"effects.{column}: a category has no derivative.")
        estimands = (
            _of_levels(coded[0], design)
            if coded
            else _by_level(column, design.codebook[column].names(values))
        )
        values = design.levels[coded[0]] if coded else values
    elif stated or len(values) != 2 or values[1] - values[0] != 1:
        slopes = _slopes(design, column)
        return iter([Effect(estimand=Estimand(variable=column), kind="derivative", after=slopes)])
    else:
        estimands = _between(column, *values)
    return _against_first(estimands, (setting(design, column, value) for value in values))


def _stated_setting(design: Design, column: str, value: float | str) -> Setting:
    if str(value).casefold() == "observed":
        return Setting()
    data = design.column(column)
    try:
        level = to_number(as_text(value)) if data.is_numeric else None
        level = find_level(data, value) if level is None else level
    except InputError as error:
        problem = f"'{value}' is not a number or `observed`." if data.is_numeric else error
        raise InputError(f"effects.{column}: {problem}") from None
    return setting(design, column, level)


def _jumps_with(column: str, factor: Factor, design: Design) -> bool:
    recipe = design.codebook[factor.columns[0]].made_by
    return factor.is_column and factor.variable != column and bool(recipe and recipe.is_step)


def _slopes(design: Design, column: str) -> Setting:
    """The derivative of each design column with respect to a data column."""
    smooth = [factor for factor in design.using(column) if not _is_step(factor, design)]
    smooth = [factor for factor in smooth if not _jumps_with(column, factor, design)]
    if not smooth:
        raise InputError(f"effects.{column}: it enters only in steps, so it has no derivative.")
    values = design.data[column].to_numpy(float)
    step = _STEP * np.maximum(np.abs(values), 1e-3 * np.median(np.abs(values[values != 0])))
    step = np.minimum(step, 100 * _STEP * (values.std() or 1.0))

    def one_sided(moved: Array) -> tuple[list[int], Array]:
        columns, x = design.changed(design.with_column(column, moved, smooth))
        return columns, (x - design.x[:, columns]) / (moved - values)[:, None]

    (columns, ahead), (_, behind) = one_sided(values + step), one_sided(values - step)
    if not np.isfinite(ahead + behind).all():
        raise InputError(
            f"formula: it has no derivative with respect to {column} in some rows. State a "
            f"contrast, as in `effects: {{{column}: {{from: 0, to: 1}}}}`."
        )
    # A side that is far steeper than the other has crossed a jump.
    x = (ahead + behind) / 2
    for side, other in ((ahead, behind), (behind, ahead)):
        x = np.where(np.abs(other) > 100 * np.abs(side), side, x)
    return Setting(columns=columns, x=x[:1] if (x == x[0]).all() else x)
