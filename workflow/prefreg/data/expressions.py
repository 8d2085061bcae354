"""Evaluates the expressions of `derive` and `keep`, with missing values as in R.

Python parses an expression but never runs it: only the operations listed here exist. A condition
is 1, 0 or NaN.
"""

import ast
import re
from collections.abc import Callable
from functools import reduce
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from prefreg.data.cells import as_text
from prefreg.data.columns import as_numbers
from prefreg.data.functions import FUNCTIONS, TEXT_FUNCTIONS, both, condition, either
from prefreg.data.ids import as_ids
from prefreg.data.table import Table
from prefreg.data.values import loose, matches, place, refuse_misspelt, shown
from prefreg.errors import InputError
from prefreg.keys import suggest

MAX_LENGTH = 2000

_TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*')|`(?P<quoted>[^`]+)`"""
    r"""|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"|(?P<name>[^\W\d][\w.]*)(?P<call>\s*\()?|%in%|%%|&&|\|\||[!<>=]=|\*\*|\S"
)
_SYNONYMS = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "^": "**"}
_SYNONYMS |= {"%in%": "in", "%%": "%"}
_WORDS = ("and", "or", "not", "in")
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


def evaluate(text: str, table: Table, as_condition: bool = False) -> pd.Series:
    """The expression's value in each of the table's kept rows."""
    try:
        expression = _Expression(text, table)
        with np.errstate(all="ignore"):
            if as_condition:
                return expression.series(expression.truth(expression.root))
            return expression.value(expression.root)
    except (SyntaxError, RecursionError, MemoryError):
        hint = (
            "Use == to compare."
            if re.search(r"[^=!<>]=[^=]", text)
            else ("Put text in quotes, and a column name with spaces in backticks.")
        )
        raise InputError(f"Cannot read the expression `{text[:80]}`. {hint}") from None
    except InputError as error:
        raise InputError(f"In `{text[:80]}`: {error}") from None


class _Expression:
    def __init__(self, text: str, table: Table) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"an expression may have {MAX_LENGTH:,} characters at most.")
        self.table = table
        self.names: list[str] = []
        self.root = ast.parse(" ".join(map(self._python, _TOKEN.finditer(text))), mode="eval").body

    def _python(self, token: re.Match[str]) -> str:
        """A token in Python's syntax. Names become _0, _1 and so on, so they can be any text."""
        if token["text"]:
            return repr(token["text"][1:-1])
        if token["number"]:
            return repr(min(float(token["number"]), 1e308))
        name = token["name"] or token["quoted"]
        if not name:
            return _SYNONYMS.get(token[0], token[0])
        if token["name"] and name.lower() in _WORDS:
            return token[0].lower()
        self.names.append(name)
        return f"_{len(self.names) - 1}{token['call'] or ''}"

    def _name(self, node: ast.Name) -> str:
        return self.names[int(node.id[1:])]

    def series(self, values: Any) -> pd.Series:
        column = pd.Series(values, self.table.row_numbers, name="(computed)")
        column.attrs["source"] = self.table.source
        return column

    def numbers(self, node: ast.expr) -> np.ndarray:
        column = self.value(node)
        return as_numbers(column, column.attrs["source"]).to_numpy()

    def truth(self, node: ast.expr) -> np.ndarray:
        values = self.numbers(node)
        if (other := ~np.isnan(values) & (values != 0) & (values != 1)).any():
            column = self.value(node)
            raise InputError(
                f"{place(column, other)} is {shown(column, other)}, not true or false. "
                "Compare it with a value."
            )
        return values

    def value(self, node: ast.expr) -> pd.Series:
        match node:
            case ast.Constant(float() | str() as constant):
                return self.series(constant)
            case ast.Name():
                name = self._name(node)
                if name.lower() in _CONSTANTS and not self.table.has(name):
                    return self.series(_CONSTANTS[name.lower()])
                return self.table[name]
            case ast.UnaryOp(ast.Not(), operand):
                return self.series(1 - self.truth(operand))
            case ast.UnaryOp(ast.USub(), operand):
                return self.series(-self.numbers(operand))
            case ast.BinOp(left, operator, right) if type(operator) in _ARITHMETIC:
                compute = _ARITHMETIC[type(operator)]
                return self.series(compute(self.numbers(left), self.numbers(right)))
            case ast.BoolOp(connective, operands):
                combine = both if isinstance(connective, ast.And) else either
                return self.series(reduce(combine, map(self.truth, operands)))
            case ast.Compare(left, comparisons, others):
                steps = zip(comparisons, pairwise([left, *others]), strict=True)
                return self.series(reduce(both, (self._compare(op, *pair) for op, pair in steps)))
            case ast.Call(ast.Name() as function, arguments, []):
                return self.series(self._call(self._name(function).lower(), arguments))
        raise SyntaxError

    def _call(self, name: str, arguments: list[ast.expr]) -> Any:
        known = FUNCTIONS | TEXT_FUNCTIONS
        if name not in known:
            raise InputError(f"there is no function '{name}'. {suggest(name, known)}")
        compute, count = known[name]
        if len(arguments) != (count or max(len(arguments), 2)):
            raise InputError(f"{name}() takes {count or '2 or more'} argument{'s' * (count != 1)}.")
        if name == "ifelse":
            return compute(self.truth(arguments[0]), *map(self.value, arguments[1:]))
        return compute(*map(self.numbers if name in FUNCTIONS else self.value, arguments))

    def _compare(self, operator: ast.cmpop, left: ast.expr, right: ast.expr) -> np.ndarray:
        if isinstance(operator, ast.In | ast.NotIn):
            found = self._is_among(left, self._listed(right))
            return (found == isinstance(operator, ast.In)).astype(float)
        if isinstance(left, ast.Constant) and isinstance(operator, ast.Eq | ast.NotEq):
            left, right = right, left
        one = self.value(left)
        try:
            other = self.value(right)
        except InputError:
            if isinstance(right, ast.Name) and matches(one, word := self._name(right)).any():
                raise InputError(f'put a value in quotes, as in "{word}".') from None
            raise
        missing = one.isna().to_numpy() | other.isna().to_numpy()
        if type(operator) in _ORDER:
            if isinstance(right, ast.Constant) and re.match(r"\d{4}-\d\d-\d\d", str(right.value)):
                # ISO dates sort as text does. A time of day beyond the stated date is ignored.
                dates = as_ids(one).fillna("").str[: len(str(right.value))].to_numpy(object)
                return condition(_ORDER[type(operator)](dates, right.value), missing)
            return condition(
                _ORDER[type(operator)](self.numbers(left), self.numbers(right)), missing
            )
        if isinstance(right, ast.Constant):
            same = self._is_among(left, [right])
        else:
            same = np.equal(*(_comparable(each) for each in (one, other)))
        return condition(same == isinstance(operator, ast.Eq), missing)

    def _listed(self, node: ast.expr) -> list[ast.expr]:
        match node:
            case ast.List(items) | ast.Tuple(items):
                return items
            case ast.Call(ast.Name() as function, items, []) if self._name(function) == "c":
                return items
        return [node]

    def _is_among(self, left: ast.expr, items: list[ast.expr]) -> np.ndarray:
        try:
            wanted = [as_text(ast.literal_eval(item)) for item in items]
        except (ValueError, TypeError):
            raise InputError("after `in`, list numbers or text in quotes: [1, 2].") from None
        column = self.value(left)
        if isinstance(left, ast.Name):
            refuse_misspelt(self.table.whole(self._name(left)), wanted)
        return reduce(
            np.logical_or, (matches(column, v) for v in wanted), np.zeros(len(column), bool)
        )


def _comparable(column: pd.Series) -> np.ndarray:
    return as_ids(column).map(loose, na_action="ignore").to_numpy(object)
