"""Functions of the reported quantities, computed draw by draw from a finished fit."""

import ast
import operator
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from prefreg.errors import InputError
from prefreg.expressions.syntax import MAX_LENGTH, SYMBOLS, TOKEN, names_in, parse
from prefreg.inference.differences import group_differences, with_differences
from prefreg.inference.posterior import Posterior
from prefreg.keys import suggest
from prefreg.model.parameters import parameters_of
from prefreg.model.problem import Problem

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: np.divide,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}


def with_contrasts(posterior: Posterior, stated: Mapping[str, str]) -> Posterior:
    """With the differences between groups among its effects, and the study's `contrasts`."""
    if posterior.diagnostics.failure:
        return posterior
    posterior = with_differences(posterior)
    names = [*posterior.coefficients, *posterior.parameters, *posterior.effects]
    draws = posterior.draws
    contrasts, ratios = dict(posterior.contrasts), dict(posterior.ratios)
    for name, text in stated.items():
        tree = read_contrast(name, text, names)
        with np.errstate(all="ignore"):
            values = _evaluate(tree, draws)
        if not np.isfinite(values).all():
            raise InputError(f"contrasts.{name}: it divides by zero.")
        (ratios if _is_ratio(tree) else contrasts)[name] = values
    return replace(posterior, contrasts=contrasts, ratios=ratios)


def check_contrasts(stated: Mapping[str, str], problem: Problem) -> None:
    """Raise InputError for a contrast that a fit of this problem could not give."""
    from prefreg.inference.averaging import estimands  # slow to import

    effects = list(estimands(problem).values())
    names = [each.name for each in parameters_of(problem)]
    names += [each.name for each in [*effects, *group_differences(effects)]]
    for name, text in stated.items():
        read_contrast(name, text, names)


def read_contrast(name: str, text: str, quantities: list[str]) -> ast.expr:
    """A tree of arithmetic on numbers and `quantities`, whose own names hold signs and brackets."""
    try:
        if name in quantities:
            raise InputError("a reported quantity has this name. Choose another.")
        if len(text) > MAX_LENGTH:
            raise InputError(f"it may have {MAX_LENGTH:,} characters at most.")
        tree = parse(_quoted(text, quantities))
        allowed = (ast.BinOp, ast.UnaryOp, ast.Name, ast.Load, ast.Constant, *_OPERATORS)
        if not all(isinstance(node, allowed) for node in ast.walk(tree)):
            raise InputError("use only +, -, *, / and brackets.")
        if not names_in(tree):
            raise InputError("it names no quantity.")
    except InputError as error:
        raise InputError(f"contrasts.{name or text[:80]}: {error}") from None
    return tree


def _quoted(text: str, quantities: list[str]) -> str:
    longest_first = map(re.escape, sorted(quantities, key=len, reverse=True))
    any_spacing = "|".join(name.replace("\\ ", " *") for name in longest_first)
    known = re.compile(rf"`?({any_spacing})`?(?![\w.:|\[(=])", re.IGNORECASE)
    parts, rest = [], text.strip()
    while rest:
        token = TOKEN.match(rest)
        assert token
        if found := known.match(rest):
            parts.append(f"`{_the_one(found[1], quantities)}`")
        elif token["number"] or SYMBOLS.get(token[0], token[0]) in "+-*/()":
            parts.append(token[0])
        elif token.lastgroup:
            unknown = re.split(r"\s[-+*/]\s", rest)[0].strip()
            raise InputError(f"'{unknown}' is not reported. {suggest(unknown, quantities)}")
        else:
            raise InputError("use only +, -, *, / and brackets.")
        rest = rest[(found or token).end() :].lstrip()
    return " ".join(parts)


def _the_one(written: str, quantities: list[str]) -> str:
    alike = [each for each in quantities if _squeezed(each) == _squeezed(written)]
    if len(meant := [each for each in alike if each == written] or alike) > 1:
        raise InputError(f"two quantities are called {written}. Rename the column with `derive`.")
    return meant[0]


def _squeezed(name: str) -> str:
    return name.replace(" ", "").lower()


def _evaluate(node: ast.expr, draws: Mapping[str, Any]) -> Any:
    if isinstance(node, ast.BinOp):
        return _OPERATORS[type(node.op)](_evaluate(node.left, draws), _evaluate(node.right, draws))
    if isinstance(node, ast.UnaryOp):
        return _OPERATORS[type(node.op)](_evaluate(node.operand, draws))
    return draws[node.id] if isinstance(node, ast.Name) else float(ast.literal_eval(node))


def _is_ratio(tree: ast.expr) -> bool:
    return any(
        isinstance(node, ast.BinOp) and isinstance(node.op, ast.Div) and names_in(node.right)
        for node in ast.walk(tree)
    )
