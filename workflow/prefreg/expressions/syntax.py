"""Reads an expression, in Python's or R's spelling, into a tree. Nothing is ever run."""

import ast
import re
from collections.abc import Iterator

from prefreg.errors import InputError

MAX_LENGTH = 2000

TOKEN = re.compile(
    r"""(?P<text>"[^"]*"|'[^']*'|[\u2018\u201c\u201e].*?[\u2019\u201d\u201c])|`(?P<quoted>[^`]+)`"""
    r"""|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?)"""
    r"|(?P<name>[^\W\d][\w.]*)|%in%|%%|&&|\|\||[!<>=]=|\*\*|\S"
)
# Python binds & and | more tightly than comparisons, which nobody means by `a > 1 & b > 2`.
_SYNONYMS = {"&": "and", "&&": "and", "|": "or", "||": "or", "!": "not", "%in%": "in", "%%": "%"}
# Word processors change hyphens, and the quotes above.
SYMBOLS = {"^": "**", "\u2013": "-", "\u2212": "-"}
_CONSTANTS = {"True": True, "TRUE": True, "False": False, "FALSE": False}


def parse(text: str) -> ast.expr:
    """A tree whose names can be any text. A number's `kind` is its spelling: 1.10 is not 1.1."""
    if len(text) > MAX_LENGTH:
        raise InputError(f"An expression may have {MAX_LENGTH:,} characters at most.")
    leaves: dict[str, ast.expr] = {}

    def python(token: re.Match[str], end: int) -> str:
        if not token.lastgroup:
            return (_SYNONYMS | SYMBOLS).get(token[0], token[0])
        if token[0].lower() in ("and", "or", "not", "in"):
            return token[0].lower()
        leaves[key := f"_{len(leaves)}"] = _leaf(token, text[token.start() : end])
        return key

    class Restore(ast.NodeTransformer):
        def visit_Name(self, node: ast.Name) -> ast.expr:
            return leaves[node.id]

        def visit_keyword(self, node: ast.keyword) -> ast.keyword:
            return ast.keyword(ast.unparse(leaves[str(node.arg)]), self.visit(node.value))

    try:
        tree = ast.parse(" ".join(python(*each) for each in _tokens(text)), mode="eval")
        return Restore().visit(tree.body)
    except (SyntaxError, ValueError, KeyError, RecursionError, MemoryError):
        hint = "Put text in quotes, and a column name with spaces in backticks."
        if re.search(r"[^=!<>]=[^=]", text):
            hint = "Use == to compare."
        raise InputError(f"Cannot read the expression `{text[:80]}`. {hint}") from None


def _tokens(text: str) -> Iterator[tuple[re.Match[str], int]]:
    """Each token and its end. All of lag(x) is one name: a column that the panel supplies."""
    position = 0
    while token := TOKEN.search(text, position):
        position = token.end()
        if token[0] == "lag" and text[position:].lstrip().startswith("("):
            position = closed(text, position)
        yield token, position


def closed(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`."""
    depth = 0
    for token in TOKEN.finditer(text, start):
        if (depth := depth + (token[0] in ("(", "{")) - (token[0] in (")", "}"))) == 0:
            return token.end()
    raise InputError(f"cannot read '{text[:200]}'. Close every bracket.")


def _leaf(token: re.Match[str], written: str) -> ast.expr:
    if written != token[0]:
        inside = written[written.index("(") + 1 : -1]
        return ast.Name(f"lag({' '.join(inside.split())})")
    if token["text"]:
        return ast.Constant(token[0][1:-1])
    if token["number"]:
        whole = token[0].isdigit() and len(token[0]) < 300
        return ast.Constant(int(token[0]) if whole else min(float(token[0]), 1e308), token[0])
    if token[0] in _CONSTANTS:
        return ast.Constant(_CONSTANTS[token[0]])
    return ast.Name(token["name"] or token["quoted"])


def quoted(name: str) -> str:
    """A column as an expression names it."""
    return name if name.isidentifier() or name.startswith("lag(") else f"`{name}`"


def function_name(node: ast.AST) -> str:
    """The function that a node calls, if any."""
    return ast.unparse(node.func).removeprefix("np.") if isinstance(node, ast.Call) else ""


def has_cases(node: ast.expr) -> bool:
    """Whether an expression singles out some values, as ifelse(x == 99, 0, x) and min(x, 5) do."""
    return any(
        isinstance(part, ast.Compare | ast.BoolOp) or re.search("min|max", function_name(part))
        for part in ast.walk(node)
    )


def name_nodes(node: ast.AST) -> list[ast.Name]:
    """The names in an expression, other than those of functions, from left to right."""
    if isinstance(node, ast.Name):
        return [node]
    parts = [part for part in ast.iter_child_nodes(node) if part is not getattr(node, "func", None)]
    return [name for part in parts for name in name_nodes(part)]


def names_in(node: ast.expr) -> list[str]:
    """The columns that an expression names."""
    names = dict.fromkeys(name.id for name in name_nodes(node))
    return [name for name in names if name not in ("NA", "Inf")]
