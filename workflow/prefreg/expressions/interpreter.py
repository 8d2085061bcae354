"""Computes the expressions of formulas, `derive` and `keep`, with missing values as in R.

Only the operations listed here exist, so a study file can do arithmetic on columns and nothing
else. A condition is 1, 0 or NaN.
"""

import ast
import re
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, loose, rounded, to_number
from prefreg.expressions.column import Column, Floats, Mask, Metadata
from prefreg.expressions.functions import FUNCTIONS, Function, truth
from prefreg.expressions.matching import matches, refuse_misspelt
from prefreg.expressions.syntax import function_name
from prefreg.keys import suggest

MAX_DEGREE = 20

type State = dict[ast.AST, Any]  # the means and knots of each call that keeps them

_CONSTANTS = {"true": 1.0, "false": 0.0, "na": np.nan, "inf": np.inf}
_ARITHMETIC: dict[type, Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Mod: np.mod,
    ast.Pow: lambda x, y: np.where(np.isnan(x) | np.isnan(y), np.nan, x**y),
}
_ORDER: dict[type, Callable[..., Any]] = {
    ast.Lt: np.less,
    ast.LtE: np.less_equal,
    ast.Gt: np.greater,
    ast.GtE: np.greater_equal,
}


@dataclass
class Interpreter:
    """Expressions on some rows of data."""

    column: Callable[[str], Column]  # raises InputError if there is none of that name
    rows: pd.Index  # their numbers, for messages
    source: str = "data"
    state: State = field(default_factory=dict)
    # A column before rows were dropped, in which a quoted word must occur. None checks nothing.
    whole: Callable[[str], Column] | None = None

    def evaluate(self, node: ast.expr, as_condition: bool = False) -> Column:
        """The expression's value in each row."""
        return self._guarded(node, self._condition if as_condition else self._value)

    def term(self, node: ast.expr) -> Any:
        """Likewise, but a curve such as poly(x, 3) gives formulaic's several columns."""
        return self._guarded(node, self._call if isinstance(node, ast.Call) else self._value)

    def _guarded[T](self, node: ast.expr, compute: Callable[[Any], T]) -> T:
        try:
            with np.errstate(all="ignore"):
                return compute(node)
        except RecursionError:
            raise InputError("An expression has too many parts. Split it up.") from None
        except (InputError, TypeError, ValueError, IndexError, ArithmeticError) as error:
            raise InputError(f"In `{ast.unparse(node)[:80]}`: {error}") from None

    def _computed(self, values: Any) -> Column:
        cells = pd.Series(values, self.rows, name="(computed)")
        numeric = pd.api.types.is_numeric_dtype(cells)
        return Column(cells.astype(float) if numeric else cells, Metadata(self.source))

    def _condition(self, node: ast.expr) -> Column:
        return self._computed(truth(self._value(node)))

    def _numbers(self, node: ast.expr) -> Floats:
        return self._value(node).numbers()

    def _value(self, node: ast.expr) -> Column:
        match node:
            case ast.Constant(str() as text):
                return self._computed(text)
            case ast.Constant(int() | float() as number):
                return self._computed(float(number))
            case ast.Name(name):
                try:
                    return self.column(name)
                except InputError:
                    if name.lower() not in _CONSTANTS:
                        raise
                    return self._computed(_CONSTANTS[name.lower()])
            case ast.UnaryOp(ast.Not(), operand):
                return self._computed(1 - truth(self._value(operand)))
            case ast.UnaryOp(ast.USub() | ast.UAdd() as sign, operand):
                numbers = self._numbers(operand)
                return self._computed(-numbers if isinstance(sign, ast.USub) else numbers)
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                compute = _ARITHMETIC[type(operator)]
                return self._computed(compute(self._numbers(left), self._numbers(right)))
            case ast.BoolOp(connective, operands):
                combine = _both if isinstance(connective, ast.And) else _either
                return self._computed(reduce(combine, map(truth, map(self._value, operands))))
            case ast.Compare(left, comparisons, others):
                steps = zip(comparisons, pairwise([left, *others]), strict=True)
                return self._computed(reduce(_both, (self._compare(op, *two) for op, two in steps)))
            case ast.Call():
                if isinstance(result := self._call(node), Column):
                    return result
                raise InputError(f"{ast.unparse(node)} has several columns, so it must be a term.")
        raise InputError(f"{ast.unparse(node)} is not arithmetic on columns.")

    def _call(self, call: ast.Call) -> Any:
        function = function_called(call)
        if function.takes == "sample":
            values = self._numbers(call.args[0])
            result = function.compute(
                values[~np.isnan(values)],
                *map(ast.literal_eval, call.args[1:]),
                **{str(option.arg): ast.literal_eval(option.value) for option in call.keywords},
                _state=self.state.setdefault(call, {}),
            )
            if isinstance(result, dict) or np.ndim(result) == 2:
                if np.isnan(values).any():
                    raise InputError(f"{ast.unparse(call.args[0])} is undefined in some rows.")
                return result
            values = values.copy()
            values[~np.isnan(values)] = result
            return self._computed(values)
        read = self._numbers if function.takes == "numbers" else self._value
        result = function.compute(*map(read, call.args))
        return result if isinstance(result, Column) else self._computed(result)

    def _compare(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> Floats:
        if isinstance(operator, ast.In | ast.NotIn):
            found = self._is_among(left, _listed(right))
            return (found == isinstance(operator, ast.In)).astype(float)
        if isinstance(left, ast.Constant) and isinstance(operator, ast.Eq | ast.NotEq):
            left, right = right, left
        one = self._value(left)
        try:
            other = self._value(right)
        except InputError:
            if isinstance(right, ast.Name) and matches(one, right.id).any():
                raise InputError(f'put a value in quotes, as in "{right.id}".') from None
            raise
        if type(operator) in _ORDER:
            holds = _ORDER[type(operator)](*_in_order(one, other, right))
        elif isinstance(right, ast.Constant):
            holds = self._is_among(left, [right]) == isinstance(operator, ast.Eq)
        else:
            holds = same_cells(one, other) == isinstance(operator, ast.Eq)
        return np.where(one.missing | other.missing, np.nan, holds)

    def _is_among(self, left: ast.expr, items: list[ast.expr]) -> Mask:
        try:
            values = [ast.literal_eval(item) for item in items]
        except (ValueError, TypeError):
            raise InputError("after `in`, list numbers or text in quotes: [1, 2].") from None
        column, found = self._value(left), np.zeros(len(self.rows), bool)
        if isinstance(left, ast.Name) and self.whole:
            refuse_misspelt(self.whole(left.id), [as_text(value) for value in values])
        for item, value in zip(items, values, strict=True):
            if isinstance(value, str) or column.is_numeric or column.cells.dtype == "category":
                found |= matches(column, getattr(item, "kind", None) or value)
            else:  # among text of no type yet, 07 is the number 7
                found |= column.each(to_number, np.nan) == value
        return found


def function_called(call: ast.Call) -> Function:
    """The function, if there is one of that name that takes these arguments."""
    name = function_name(call)
    if name in ("C", "factor", "as.factor"):
        raise InputError(f"{name}(column) must be a whole term of a formula.")
    if (function := FUNCTIONS.get(name.lower())) is None:
        raise InputError(f"there is no function '{name}'. {suggest(name, ['C', *FUNCTIONS])}")
    if function.takes == "sample" and call.args:
        for option in [*call.args[1:], *(keyword.value for keyword in call.keywords)]:
            value = option.value if isinstance(option, ast.Constant) else None
            if not isinstance(value, int) or value > MAX_DEGREE:
                raise InputError(
                    f"the options in {ast.unparse(call)} must be whole numbers up to "
                    f"{MAX_DEGREE}, True or False."
                )
    elif call.keywords or len(call.args) != (function.arguments or max(len(call.args), 2)):
        count = function.arguments
        raise InputError(f"{name}() takes {count or '2 or more'} argument{'s' * (count != 1)}.")
    return function


def same_cells(one: Column, other: Column) -> Mask:
    """Where two columns hold the same number or word."""

    def comparable(cell: Any) -> str:
        number = cell if isinstance(cell, float) else to_number(cell)
        return loose(cell) if number is None else as_text(rounded(number))

    return one.each(comparable, None) == other.each(comparable, None)


def _in_order(one: Column, other: Column, right: ast.expr) -> tuple[Any, Any]:
    if isinstance(right, ast.Constant) and re.match(r"\d{4}-\d\d-\d\d", date := str(right.value)):
        # ISO dates sort as text does. A time of day beyond the stated date is ignored.
        return one.text().cells.fillna("").str[: len(date)].to_numpy(object), date
    return one.numbers(), other.numbers()


def _listed(node: ast.expr) -> list[ast.expr]:
    match node:
        case ast.List(items) | ast.Tuple(items) | ast.Call(ast.Name("c"), items, []):
            return items
    return [node]


def _both(one: Floats, other: Floats) -> Floats:
    """False if either is false, even if the other is missing."""
    return np.where((one == 0) | (other == 0), 0.0, one * other)


def _either(one: Floats, other: Floats) -> Floats:
    return 1 - _both(1 - one, 1 - other)
