"""The factors of a formula, such as `age`, `log(income)` and `C(wave)`."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass, field

from prefreg.errors import InputError
from prefreg.expressions.cells import loose
from prefreg.expressions.interpreter import function_called
from prefreg.expressions.syntax import function_name, names_in

_CATEGORICAL = ("C", "factor", "as.factor", "as_factor", "relevel")


@dataclass(frozen=True)
class Factor:
    """An expression whose names are columns."""

    label: str
    node: ast.expr = field(compare=False)
    columns: tuple[str, ...]
    categorical: bool = False  # written inside C()
    reference: str | None = field(default=None, compare=False)

    @property
    def variable(self) -> str:
        """The same for `arm` and `C(arm)`."""
        return ast.unparse(self.node)

    @property
    def is_column(self) -> bool:
        return isinstance(self.node, ast.Name)

    @property
    def is_condition(self) -> bool:
        return isinstance(self.node, ast.Compare | ast.BoolOp)


def read_factor(node: ast.expr) -> Factor:
    """Check that an expression uses columns, and only functions that exist."""
    label, categorical, reference = ast.unparse(node), False, None
    while isinstance(node, ast.Call) and function_name(node) in _CATEGORICAL and node.args:
        categorical, reference, node = True, reference or _reference(node), node.args[0]
        label = f"C({ast.unparse(node)})"
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and function_name(part) != "c":
            function_called(part)
    if not (columns := tuple(names_in(node))):
        raise InputError(f"{label} uses no column.")
    if isinstance(node, ast.Call) and function_name(node) == "I":
        node = node.args[0]
    return Factor(label, node, columns, categorical, reference)


def shared_references(factors: Iterable[Factor]) -> dict[str, str]:
    """The reference level of each variable that has one stated, in whichever term."""
    found: dict[str, str] = {}
    for factor in factors:
        if factor.reference is not None:
            first = found.setdefault(factor.variable, factor.reference)
            if loose(first) != loose(factor.reference):
                raise InputError(
                    f"{factor.variable} has two references, '{first}' and '{factor.reference}'. "
                    "State one: it holds in every term."
                )
    return found


def _reference(call: ast.Call) -> str | None:
    options = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
    if not options:
        return None
    if function_name(call) != "relevel":
        coding = options.pop()
        if isinstance(coding, ast.Call) and function_name(coding) in (
            "Treatment",
            "contr.treatment",
        ):
            options += [*coding.args, *(keyword.value for keyword in coding.keywords)]
    if len(options) == 1:
        if isinstance(level := options[0], ast.Constant):
            return level.kind or str(level.value)
        if isinstance(level, ast.Name | ast.UnaryOp):
            return ast.unparse(level)
    raise InputError(
        f"write {ast.unparse(call)} as C(column), or as C(column, Treatment('level')) to choose "
        "the reference."
    )
