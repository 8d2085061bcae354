"""Reads a formula into terms, without evaluating any of it."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import accumulate

from formulaic.errors import FormulaicError
from formulaic.parser import DefaultFormulaParser
from formulaic.parser.types import ASTNode, Token

from prefreg.errors import InputError
from prefreg.expressions.factors import Factor, read_factor, shared_references
from prefreg.expressions.stata import from_stata
from prefreg.expressions.syntax import SYMBOLS, TOKEN, closed, parse

MAX_TERMS = 200
MAX_INTERACTION = 4
MAX_CHARACTERS = 10_000

type Term = tuple[Factor, ...]
type Piece = Factor | str

_PARSER = DefaultFormulaParser(feature_flags=DefaultFormulaParser.FeatureFlags.NONE)
_GROUP_SYNTAX = (
    "add each grouping in brackets of its own, with columns after the bar: + (1 | session), "
    "+ (1 | session/group) or + (1 + price | id). A condition with | goes inside I()."
)


@dataclass(frozen=True)
class Terms:
    """A formula's right-hand side."""

    terms: tuple[Term, ...]
    constant: bool
    groups: tuple["GroupTerm", ...] = ()

    @property
    def factors(self) -> list[Factor]:
        return list(dict.fromkeys(factor for term in self.terms for factor in term))

    @property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(name for factor in self.factors for name in factor.columns))


@dataclass(frozen=True)
class GroupTerm:
    """Effects that differ between groups, as in `(1 + price | session:group)`."""

    terms: Terms
    by: tuple[str, ...]  # the columns whose combinations are the groups
    correlated: bool = True  # written with | and not ||


def read_formula(formula: str) -> tuple[Factor, Terms]:
    """The outcome and the terms of `outcome ~ terms`."""
    tilde = next((each for each in TOKEN.finditer(formula) if each[0] == "~"), None)
    outcome = read_terms(formula[: tilde.start()] if tilde else "1")
    if not tilde or outcome.groups or [len(term) for term in outcome.terms] != [1]:
        raise InputError("formula: give one outcome before the ~.")
    left = outcome.terms[0][0]
    if left.reference is not None:
        raise InputError("formula: order the outcome with `outcome: {levels: [LOWEST, ...]}`.")
    if left.is_column:  # as R's factor(y)
        left = read_factor(left.node)
    return left, read_terms(formula[tilde.end() :])


def read_terms(text: str) -> Terms:
    """The terms of a right-hand side alone."""
    try:
        return _read(text.strip().removeprefix("~"))
    except InputError as error:
        raise InputError(f"formula: {error}") from None


def respell(text: str, spellings: Mapping[str, str]) -> str:
    """A formula with other names for some columns."""

    def name(token: re.Match[str]) -> str:
        written = token["name"] or token["quoted"]
        is_call = token.string[token.end() :].lstrip().startswith("(")
        return f"`{spellings[written]}`" if written in spellings and not is_call else token[0]

    # Twice, since c.x may be a column's own name, or Stata's way to write the column x.
    return TOKEN.sub(name, from_stata(TOKEN.sub(name, text)))


def _read(text: str) -> Terms:
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"it is longer than the limit of {MAX_CHARACTERS:,} characters.")
    pieces = list(_pieces(from_stata(text)))
    references = shared_references(piece for piece in pieces if isinstance(piece, Factor))
    groups = []
    while bar := next((at for at, piece in enumerate(pieces) if piece in ("|", "||")), None):
        start, end = _group_term_around(pieces, bar)
        terms = _expand(pieces[start + 1 : bar], references, text)
        for by in _expand(pieces[bar + 1 : end], references, text).terms or [()]:
            if not (by and all(each.is_column for each in by) and (terms.terms or terms.constant)):
                raise InputError(_GROUP_SYNTAX)
            columns = tuple(each.columns[0] for each in by)
            groups.append(GroupTerm(terms, columns, correlated=pieces[bar] == "|"))
        del pieces[max(start - 1, 0) : end + 1]
    return replace(_expand(pieces or ["1"], references, text), groups=tuple(groups))


def _group_term_around(pieces: list[Piece], bar: int) -> tuple[int, int]:
    """Where its brackets are. It must be added to the other terms, and hold no second bar."""
    depth = list(accumulate((piece == "(") - (piece == ")") for piece in pieces))
    start = bar - next((k for k in range(bar) if depth[bar - k - 1] == 0), bar)
    end = next((at for at in range(bar, len(pieces)) if depth[at] == 0), bar)
    if (
        depth[bar] != 1
        or end == bar
        or pieces[max(start - 1, 0) : start] not in ([], ["+"])
        or pieces[end + 1 : end + 2] not in ([], ["+"], ["-"])
        or {"|", "||"}.intersection(pieces[bar + 1 : end])
    ):
        raise InputError(_GROUP_SYNTAX)
    return start, end


def _expand(pieces: list[Piece], references: Mapping[str, str], text: str) -> Terms:
    # Formulaic expands products of stand-ins: it would hand the factors themselves to `eval`.
    stand_ins: dict[Factor, str] = {}
    skeleton = " ".join(
        piece if isinstance(piece, str) else stand_ins.setdefault(piece, f"_{len(stand_ins)}")
        for piece in pieces
    )
    factors = {
        name: replace(factor, reference=references.get(factor.variable))
        for factor, name in stand_ins.items()
    }
    if twice := re.search(r"(_\d+) [*:] \1\b", skeleton):
        raise InputError(f"write a square as I({factors[twice[1]].label}**2).")
    try:
        _count_terms(_PARSER.get_ast(skeleton))
        parsed = [[each.expr for each in term.factors] for term in _PARSER.get_terms(skeleton).root]
        terms = [
            tuple(factors[name] for name in term)
            for term in sorted(parsed, key=len)
            if term != ["1"]
        ]
    except (FormulaicError, SyntaxError, ValueError, KeyError, RecursionError):
        raise InputError(
            f"cannot read '{text[:200]}'. Join terms with +, : or *, close every bracket, put "
            "arithmetic in I(), and a name with spaces or symbols in `backticks`. In a study "
            "file, a formula with a # needs quotes around it."
        ) from None
    if any(len(term) > MAX_INTERACTION for term in terms):
        raise InputError(f"a term may multiply at most {MAX_INTERACTION} variables.")
    return Terms(tuple(terms), ["1"] in parsed)


def _pieces(text: str) -> Iterator[Piece]:
    """The factors, and the symbols and numbers between them."""
    position = 0
    while token := TOKEN.search(text, position):
        position = token.end()
        if token[0] == "{":
            position = closed(text, token.start())
            yield read_factor(parse(text[token.end() : position - 1]))
        elif token["name"] or token["quoted"]:
            if token["name"] and text[position:].lstrip().startswith("("):
                position = closed(text, position)
            yield read_factor(parse(text[token.start() : position]))
        else:
            yield SYMBOLS.get(token[0], token[0])


def _count_terms(node: ASTNode | Token | None) -> int:
    """An upper bound, found before products are expanded: 40 stars would never finish."""
    if not isinstance(node, ASTNode):
        return 1
    parts = list(node.args)
    counts = [_count_terms(part) for part in parts]
    match node.operator.symbol, counts:
        case "**", [1, _]:
            raise InputError("write a power of a column inside I(), as in I(age**2).")
        case "**", [base, _]:
            count = base ** min(int(str(parts[1])), 20)
        case "*" | ":", [left, right]:
            count = left * right + (left + right) * (node.operator.symbol == "*")
        case _:
            count = sum(counts)
    # Powers count each product once for every order of its factors.
    if count > 10 * MAX_TERMS:
        raise InputError(f"it expands to more than the limit of {MAX_TERMS} terms.")
    return count
