"""A design matrix, as observed and under counterfactual values of its variables."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
from formulaic import ModelSpec, SimpleFormula
from formulaic.parser import types as formulaic_types
from numpy.typing import NDArray

from prefreg.errors import InputError
from prefreg.expressions.column import Column, Derivation, Metadata, column_of
from prefreg.expressions.factors import Factor
from prefreg.expressions.formula import MAX_TERMS, Term, Terms
from prefreg.expressions.interpreter import Interpreter, State
from prefreg.expressions.matching import find_level
from prefreg.expressions.syntax import names_in

MAX_LEVELS = 100
MAX_CELLS = 30_000_000

Array = NDArray[np.float64]


class Design:
    """The columns that terms give on a table. The factors in `ones` stand in as 1.

    With `cutpoints`, categories are coded against a constant that is then left out.
    """

    def __init__(
        self,
        terms: Terms,
        data: pd.DataFrame,
        codebook: Mapping[str, Metadata],
        place: str,
        ones: Collection[Factor] = (),
        cutpoints: bool = False,
    ) -> None:
        self.data, self.codebook, self.place = data, codebook, place
        self.factors = [factor for factor in terms.factors if factor not in ones]
        self.levels: dict[Factor, list[Any]] = {}  # the reference first
        self._state: State = {}
        self._values: dict[Factor, Any] = dict.fromkeys(ones, np.ones(len(data)))
        for factor in self.factors:
            self._values[factor] = self._observe(factor)
        self._terms = {_formulaic(term): term for term in terms.terms}
        constant = [_formulaic(())] * (terms.constant or cutpoints)

        self._check_size(sum(math.prod(map(self._width, term)) for term in terms.terms))
        spec = ModelSpec(
            SimpleFormula([*constant, *self._terms]), output="numpy", na_action="ignore"
        )
        matrix = _materialise(spec, self._values, len(data))
        self._spec = matrix.model_spec
        self.names: list[str] = list(self._spec.column_names)[cutpoints:]
        self.x: Array = np.asarray(matrix, float)[:, int(cutpoints) :]
        self.term_of: list[Term] = [
            self._terms.get(part.term, ()) for part in self._spec.structure for _ in part.columns
        ][cutpoints:]
        self._check_size(len(self.names))

    def using(self, column: str) -> list[Factor]:
        """The factors that are computed from a data column, or from one derived from it."""
        moved = {column, *self._made_from(column)}
        return [factor for factor in self.factors if moved.intersection(factor.columns)]

    def _made_from(self, column: str) -> dict[str, Derivation]:
        found: dict[str, Derivation] = {}
        for name, about in self.codebook.items():
            if about.made_by and {column, *found}.intersection(names_in(about.made_by.node)):
                found[name] = about.made_by
        return found

    def column(self, name: str) -> Column:
        """A data column, with what is known about it."""
        return column_of(self.data, self.codebook, name)

    def level_names(self, factor: Factor, levels: list[Any]) -> list[str]:
        """Categories by their value labels."""
        return (self.codebook[factor.columns[0]] if factor.is_column else Metadata()).names(levels)

    def with_column(self, column: str, value: Any, factors: list[Factor]) -> dict[Factor, Any]:
        """The values of `factors` if a data column held `value`: one for all rows, or one each."""
        cells = pd.Series(value, self.data.index, self.data[column].dtype)
        changed = {column: self.column(column).holding(cells)}
        interpreter = Interpreter(
            lambda name: changed.get(name) or self.column(name), self.data.index, state=self._state
        )
        for name, recipe in self._made_from(column).items():
            made = replace(interpreter, state=recipe.state).evaluate(recipe.node)
            own = self.column(name)
            changed[name] = own.holding(made.numbers() if own.is_numeric else made.text().cells)
        return {factor: interpreter.term(factor.node) for factor in factors}

    def changed(self, values: Mapping[Factor, Any]) -> tuple[list[int], Array]:
        """The columns that involve these factors, at these values. One row if all are alike."""
        columns = [j for j, term in enumerate(self.term_of) if values.keys() & set(term)]
        if not columns:
            return [], np.empty((1, 0))
        terms = {key: term for key, term in self._terms.items() if values.keys() & set(term)}
        needed = {
            factor: self._encode(factor, values[factor])
            if factor in values
            else self._values[factor]
            for term in terms.values()
            for factor in term
        }
        rows = len(self.data)
        if all(map(_is_uniform, needed.values())):
            rows, needed = 1, {factor: value[:1] for factor, value in needed.items()}
        matrix = _materialise(self._spec.subset(SimpleFormula(list(terms))), needed, rows)
        return columns, np.asarray(matrix, float)

    def _observe(self, factor: Factor) -> Any:
        interpreter = Interpreter(self.column, self.data.index, "formula", self._state, self.column)
        value = interpreter.term(factor.node)
        is_text = isinstance(value, Column) and not value.is_numeric
        if is_text and not (factor.is_column or factor.categorical):
            value = value.settled()
            is_text = not value.is_numeric
        require_finite(value, factor, self.place)
        if factor.categorical or is_text:
            self.levels[factor] = self._levels(factor, value)
        return self._encode(factor, value)

    def _levels(self, factor: Factor, value: Any) -> list[Any]:
        if not isinstance(value, Column):
            raise InputError(f"{self.place}: {factor.label} must be a single column.")
        levels = value.levels()
        if len(levels) > MAX_LEVELS:
            raise InputError(
                f"{self.place}: {factor.label} has {len(levels):,} categories, and the limit is "
                f"{MAX_LEVELS}. Group them with `recode`; if it identifies people, name it in `id`."
            )
        if len(levels) == 1:
            raise InputError(
                f"{self.place}: {factor.label} is the same in every row. Leave it out."
            )
        try:
            stated = factor.reference or (value.about.reference if factor.is_column else None)
            first = levels[0] if stated is None else find_level(value, stated)
        except InputError as error:
            raise InputError(f"{self.place}: {factor.label}: {error}") from None
        return [first, *(level for level in levels if level != first)]

    def _encode(self, factor: Factor, value: Any) -> Any:
        if _is_basis(value):
            return value
        column = value if isinstance(value, Column) else Column(pd.Series(value))
        if factor not in self.levels:
            return column.numbers()
        levels, seen = self.levels[factor], pd.Categorical(column.categories().cells)
        codes = pd.Index(levels).get_indexer(seen.categories)[seen.codes]
        if (codes < 0).any():
            raise InputError(f"effects: {factor.label} has no category for that value.")
        names = pd.Index(self.level_names(factor, levels))
        return pd.Series(pd.Categorical.from_codes(codes, names))

    def _width(self, factor: Factor) -> int:
        if factor in self.levels:
            return len(self.levels[factor]) - 1
        return _as_matrix(self._values[factor]).shape[1]

    def _check_size(self, columns: int) -> None:
        if columns > MAX_TERMS:
            raise InputError(
                f"{self.place}: it has {columns:,} or more coefficients, and the limit is "
                f"{MAX_TERMS}. Use fewer categories or interactions."
            )
        if columns * len(self.data) > MAX_CELLS:
            raise InputError(
                f"{self.place}: {len(self.data):,} rows times {columns} coefficients is more than "
                f"the limit of {MAX_CELLS:,}."
            )


def require_finite(value: Any, factor: Factor, place: str) -> None:
    """Refuse a transform that is undefined for some rows, such as the log of 0."""
    if isinstance(value, Column):
        value = value.numbers() if value.is_numeric else np.where(value.missing, np.nan, 0)
    if count := int((~np.isfinite(_as_matrix(value))).any(axis=1).sum()):
        raise InputError(
            f"{place}: {factor.label} is undefined or infinite in {count:,} row(s). Change it, or "
            "leave those rows out with `keep`."
        )


def _is_basis(value: Any) -> bool:
    return isinstance(value, dict) or getattr(value, "ndim", 1) == 2


def _as_matrix(value: Any) -> Array:
    return np.column_stack(list(value.values()) if isinstance(value, dict) else [value])


def _is_uniform(value: Any) -> bool:
    if _is_basis(value):
        return False
    values = value.cat.codes.to_numpy() if isinstance(value, pd.Series) else value
    return bool((values == values[0]).all())


def _formulaic(term: Term) -> formulaic_types.Term:
    """A term whose factors formulaic only looks up."""
    factors = [formulaic_types.Factor(factor.label, eval_method="lookup") for factor in term]
    return formulaic_types.Term(factors or [formulaic_types.Factor("1", eval_method="literal")])


def _materialise(spec: ModelSpec, values: Mapping[Factor, Any], rows: int) -> Any:
    context = {factor.label: value for factor, value in values.items()}
    return spec.get_model_matrix(pd.DataFrame(index=range(rows)), context=context)
