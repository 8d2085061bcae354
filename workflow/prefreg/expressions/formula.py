"""Reads a formula into terms, without evaluating any of it."""

import ast
import re
from dataclasses import dataclass

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode, Token

from prefreg.errors import InputError
from prefreg.expressions.factors import Factor, read_factor
from prefreg.study.schema import Study

MAX_TERMS = 200
MAX_INTERACTION = 4
MAX_CHARACTERS = 10_000

type Term = tuple[Factor, ...]

_PIECES = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*'|[\u2018\u201c].*?[\u2019\u201d])|`(?P<quoted>[^`]+)`"""
    r"|(?<![\w.])(?P<name>[^\W\d][\w.]*+)(?!\s*(?:\(|=(?!=)))"
)
# Word processors change hyphens, and the quotes above.
_SYMBOLS = str.maketrans({"^": "**", "\u2013": "-", "\u2212": "-"})
_PARSER = DefaultFormulaParser(feature_flags=DefaultFormulaParser.FeatureFlags.NONE)


@dataclass(frozen=True)
class Terms:
    """A formula's right-hand side."""

    terms: tuple[Term, ...]
    constant: bool

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))


def read_formula(formula: str) -> tuple[Factor, Terms]:
    """The outcome and the terms of `outcome ~ terms`."""
    hidden, pieces = _hide(formula)
    left, _, right = hidden.partition("~")
    outcome = _parse(left, pieces, formula).terms
    if len(outcome) != 1 or len(outcome[0]) != 1:
        raise InputError("formula: give one outcome before the ~.")
    return outcome[0][0], _parse(right, pieces, formula)


def read_terms(text: str) -> Terms:
    """The terms of a right-hand side alone."""
    return _parse(*_hide(text.strip().removeprefix("~")), text)


def columns_used(study: Study) -> set[str]:
    """The data columns that the regression, the population means and the effects need."""
    outcome, terms = read_formula(study.formula)
    names = [*terms.columns, study.effects_by, study.explain_gap]
    names += [study.outcome.lower, study.outcome.upper] if study.outcome.lower else outcome.columns
    for task in study.preferences.values():
        names += read_terms(task.population.mean or "1").columns
    return {name for name in names if name and name not in study.preferences}


def _hide(formula: str) -> tuple[str, dict[str, ast.expr]]:
    """Swap names and quoted text for plain tokens, so that any column name can be parsed."""
    if len(formula) > MAX_CHARACTERS:
        raise InputError(f"formula: it is longer than the limit of {MAX_CHARACTERS:,} characters.")
    tokens: dict[tuple[bool, str], str] = {}

    def token(match: re.Match[str]) -> str:
        if match["name"] in ("True", "False"):
            return match[0]
        text = match["text"]
        piece = (True, text[1:-1]) if text else (False, match["quoted"] or match["name"])
        return tokens.setdefault(piece, f"_{len(tokens)}")

    hidden = " ".join(_PIECES.sub(token, formula).translate(_SYMBOLS).split())
    return hidden, {
        token: ast.Constant(piece) if is_text else ast.Name(piece)
        for (is_text, piece), token in tokens.items()
    }


class _Restore(ast.NodeTransformer):
    def __init__(self, pieces: dict[str, ast.expr]) -> None:
        self.pieces = pieces

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return self.pieces.get(node.id, node)


def _parse(hidden: str, pieces: dict[str, ast.expr], written: str) -> Terms:
    try:
        _count_terms(_PARSER.get_ast(hidden))
        parsed = [
            [factor.expr for factor in term.factors] for term in _PARSER.get_terms(hidden).root
        ]
        terms = [
            tuple(read_factor(_Restore(pieces).visit(_expression(code))) for code in term)
            for term in sorted(parsed, key=len)
            if term != ["1"]
        ]
    except (FormulaicError, SyntaxError, ValueError, RecursionError):
        if re.search(r"\|\s*_\d+\s*\)", hidden):
            raise InputError(
                "formula: leave out (1 | id). With `id` set, people with several rows get a "
                "random effect. Sessions or groups can have only fixed effects, as in C(session)."
            ) from None
        raise InputError(
            f"formula: cannot read '{written[:200]}'. Join terms with +, : or *, close every "
            "bracket, put arithmetic in I(), and a name with spaces or symbols in `backticks`."
        ) from None
    if any(len(term) > MAX_INTERACTION for term in terms):
        raise InputError(f"formula: a term may multiply at most {MAX_INTERACTION} variables.")
    return Terms(tuple(terms), ["1"] in parsed)


def _expression(code: str) -> ast.expr:
    # Python binds & and | more tightly than comparisons, which nobody means by `a > 1 & b > 2`.
    return ast.parse(code.replace("&", " and ").replace("|", " or "), mode="eval").body


def _count_terms(node: ASTNode | Token | None) -> int:
    """An upper bound, found before products are expanded: 40 stars would never finish."""
    if not isinstance(node, ASTNode):
        return 1
    parts = list(node.args)
    counts = [_count_terms(part) for part in parts]
    match node.operator.symbol, counts:
        case "**", [1, _]:
            raise InputError("formula: write a power of a column inside I(), as in I(age**2).")
        case "**", [base, _]:
            count = base ** min(int(str(parts[1])), 20)
        case "*" | ":", [left, right]:
            count = left * right + (left + right) * (node.operator.symbol == "*")
        case _:
            count = sum(counts)
    # Powers count each product once for every order of its factors.
    if count > 10 * MAX_TERMS:
        raise InputError(f"formula: it expands to more than the limit of {MAX_TERMS} terms.")
    return count
