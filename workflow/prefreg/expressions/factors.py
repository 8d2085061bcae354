"""The factors of a formula, such as `age`, `log(income)` and `C(wave)`.

Formulaic would hand these to `eval`. They are interpreted here instead, so that a study file can
do arithmetic on columns and nothing else.
"""

import ast
import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd
from formulaic.transforms import TRANSFORMS

from prefreg.errors import InputError
from prefreg.keys import suggest

MAX_DEGREE = 20

_PLAIN: dict[str, Callable[..., Any]] = {
    "I": lambda x: x,
    "logit": lambda x: np.log(x) - np.log1p(-x),
    **{each.__name__: each for each in (np.log, np.log2, np.log10, np.log1p, np.exp, np.sqrt)},
    **{each.__name__: each for each in (np.arcsinh, np.minimum, np.maximum)},
    "abs": np.abs,
}
# These remember the sample's means and knots, so that a counterfactual is on the same basis.
_STATEFUL: dict[str, Callable[..., Any]] = {
    **{name: TRANSFORMS[name] for name in ("center", "scale", "standardize", "poly")},
    "bs": partial(TRANSFORMS["bs"], extrapolation="extend"),
    "cr": partial(TRANSFORMS["cr"], constraints="center"),
}
_OPERATORS: dict[type[ast.AST], Callable[..., Any]] = {
    ast.Add: np.add,
    ast.Sub: np.subtract,
    ast.Mult: np.multiply,
    ast.Div: np.divide,
    ast.Pow: np.power,
    ast.USub: np.negative,
    ast.UAdd: np.positive,
    ast.And: np.logical_and,
    ast.Or: np.logical_or,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
}


@dataclass(frozen=True)
class Factor:
    """An expression whose names are columns."""

    label: str
    node: ast.expr = field(compare=False)
    columns: tuple[str, ...]
    categorical: bool = False  # written inside C()
    reference: str | None = None

    @property
    def is_column(self) -> bool:
        return isinstance(self.node, ast.Name)

    @property
    def is_condition(self) -> bool:
        return isinstance(self.node, ast.Compare | ast.BoolOp)

    def evaluate(self, data: Mapping[str, pd.Series], state: dict[ast.AST, Any]) -> Any:
        """The factor's values. `state` is filled on the first call and reused on later ones."""
        try:
            with np.errstate(all="ignore"):
                return _evaluate(self.node, data, state)
        except (TypeError, ValueError, IndexError, ArithmeticError) as error:
            raise InputError(f"formula: {self.label} cannot be computed: {error}") from None


def read_factor(node: ast.expr) -> Factor:
    """Check that an expression is arithmetic on columns."""
    label, categorical, reference = ast.unparse(node), False, None
    if isinstance(node, ast.Call) and _function(node) == "C" and node.args:
        categorical, reference, node = True, _reference(node), node.args[0]
        label = f"C({ast.unparse(node)})"
    columns = tuple(dict.fromkeys(_columns(node)))
    if not columns:
        raise InputError(f"formula: {label} uses no column.")
    if isinstance(node, ast.Call) and _function(node) == "I" and len(node.args) == 1:
        node = node.args[0]
    return Factor(label, node, columns, categorical, reference)


def _function(call: ast.Call) -> str:
    return ast.unparse(call.func).removeprefix("np.")


def _reference(call: ast.Call) -> str | None:
    options = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
    if not options:
        return None
    if isinstance(coding := options[0], ast.Call) and len(options) == 1:
        given = [*coding.args, *(keyword.value for keyword in coding.keywords)]
        if _function(coding) in ("Treatment", "contr.treatment") and len(given) == 1:
            return (
                str(given[0].value) if isinstance(given[0], ast.Constant) else ast.unparse(given[0])
            )
    raise InputError(
        f"formula: write {ast.unparse(call)} as C(column), or as C(column, Treatment('level')) to "
        "choose the reference."
    )


def _columns(node: ast.expr) -> list[str]:
    match node:
        case ast.Name(id=name):
            return [name]
        case ast.Constant(value=int() | float() | str()):
            return []
        case ast.UnaryOp(op=op, operand=operand) if type(op) in _OPERATORS:
            parts = [operand]
        case ast.BinOp(left=left, op=op, right=right) if type(op) in _OPERATORS:
            parts = [left, right]
        case ast.BoolOp(values=parts):
            pass
        case ast.Compare(ops=ops) if all(type(op) in _OPERATORS for op in ops):
            parts = [node.left, *node.comparators]
        case ast.Call():
            parts = _arguments(node)
        case _:
            raise InputError(f"formula: {ast.unparse(node)} is not arithmetic on columns.")
    return [name for part in parts for name in _columns(part)]


def _arguments(call: ast.Call) -> list[ast.expr]:
    name = _function(call)
    if name in _PLAIN:
        wanted = 2 if name in ("minimum", "maximum") else 1
        if call.keywords or len(call.args) != wanted:
            raise InputError(f"formula: in {ast.unparse(call)}, give {name} {wanted} argument(s).")
        return call.args
    if name == "C":
        raise InputError("formula: C(column) cannot be part of a larger expression.")
    if name not in _STATEFUL:
        hint = suggest(name, ["C", *_STATEFUL, *_PLAIN])
        raise InputError(f"formula: {name} is not a function that a formula may use. {hint}")
    for option in [*call.args[1:], *(keyword.value for keyword in call.keywords)]:
        value = option.value if isinstance(option, ast.Constant) else None
        if not isinstance(value, int) or value > MAX_DEGREE:
            raise InputError(
                f"formula: the options in {ast.unparse(call)} must be whole numbers up to "
                f"{MAX_DEGREE}, True or False."
            )
    return call.args[:1]


def _evaluate(node: ast.expr, data: Mapping[str, pd.Series], state: dict[ast.AST, Any]) -> Any:
    def number(part: ast.expr) -> Any:
        value = _evaluate(part, data, state)
        if isinstance(value, str | pd.Categorical):
            raise ValueError(f"{ast.unparse(part)} is text, not a number.")
        return np.asarray(value, float)

    match node:
        case ast.Name(id=name):
            column = data[name]
            return column.array if column.dtype == "category" else column.to_numpy(float)
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=op, operand=operand):
            return _OPERATORS[type(op)](number(operand))
        case ast.BinOp(left=left, op=op, right=right):
            return _OPERATORS[type(op)](number(left), number(right))
        case ast.BoolOp(op=op, values=parts):
            return reduce(_OPERATORS[type(op)], map(number, parts))
        case ast.Compare():
            sides = [_evaluate(part, data, state) for part in (node.left, *node.comparators)]
            return reduce(np.logical_and, map(_compare, node.ops, sides, sides[1:]))
    assert isinstance(node, ast.Call)
    if (name := _function(node)) in _PLAIN:
        return _PLAIN[name](*map(number, node.args))
    return _STATEFUL[name](
        number(node.args[0]),
        *map(ast.literal_eval, node.args[1:]),
        **{str(keyword.arg): ast.literal_eval(keyword.value) for keyword in node.keywords},
        _state=state.setdefault(node, {}),
    )


def _compare(op: ast.cmpop, left: Any, right: Any) -> Any:
    texts = [isinstance(side, str | pd.Categorical) for side in (left, right)]
    if texts[0] != texts[1]:
        raise ValueError("it compares text with a number.")
    if texts[0] and not isinstance(op, ast.Eq | ast.NotEq):
        raise ValueError("text can only be compared with == and !=.")
    for column, text in ((left, right), (right, left)):
        if isinstance(column, pd.Categorical) and isinstance(text, str):
            return _OPERATORS[type(op)](column, find_level(text, list(column.categories)))
    return _OPERATORS[type(op)](np.asarray(left), np.asarray(right))


def level_name(value: object) -> str:
    """A category's label: 2, not 2.0."""
    return f"{value + 0:.15g}" if isinstance(value, float) else str(value)


def _level_key(value: object) -> object:
    """What `Yes` and `yes`, or `1`, `1.0` and `True`, have in common."""
    text = str(value).strip().casefold()
    try:
        return float({"true": "1", "false": "0"}.get(text, text))
    except ValueError:
        return text


def find_level(written: object, levels: list[Any]) -> Any:
    """The level that a study file means."""
    if written in levels:
        return written
    for level in levels:
        if _level_key(level) == _level_key(written):
            return level
    hint = suggest(written, map(level_name, levels))
    raise ValueError(f"'{level_name(written)}' is not among its values. {hint}")
