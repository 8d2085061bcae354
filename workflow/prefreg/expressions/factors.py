"""The factors of a formula, such as `age`, `log(income)` and `C(wave)`."""

import ast
from dataclasses import dataclass, field

from prefreg.errors import InputError
from prefreg.expressions.interpreter import function_called
from prefreg.expressions.syntax import function_name, names_in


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


def read_factor(node: ast.expr) -> Factor:
    """Check that an expression uses columns, and only functions that exist."""
    label, categorical, reference = ast.unparse(node), False, None
    if isinstance(node, ast.Call) and function_name(node) == "C" and node.args:
        categorical, reference, node = True, _reference(node), node.args[0]
        label = f"C({ast.unparse(node)})"
    for part in ast.walk(node):
        if isinstance(part, ast.Call) and function_name(part) != "c":
            function_called(part)
    if not (columns := tuple(names_in(node))):
        raise InputError(f"{label} uses no column.")
    if isinstance(node, ast.Call) and function_name(node) == "I":
        node = node.args[0]
    return Factor(label, node, columns, categorical, reference)


def _reference(call: ast.Call) -> str | None:
    options = [*call.args[1:], *(keyword.value for keyword in call.keywords)]
    if not options:
        return None
    if isinstance(coding := options[0], ast.Call) and len(options) == 1:
        given = [*coding.args, *(keyword.value for keyword in coding.keywords)]
        if function_name(coding) in ("Treatment", "contr.treatment") and len(given) == 1:
            level = given[0]
            if isinstance(level, ast.Constant):
                return level.kind or str(level.value)
            return ast.unparse(level)
    raise InputError(
        f"write {ast.unparse(call)} as C(column), or as C(column, Treatment('level')) to choose "
        "the reference."
    )
