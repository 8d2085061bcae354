"""Columns made by `derive`, which move with the columns that they were made from."""

import ast
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from prefreg.data.joined import JoinedFiles
from prefreg.expressions.column import Column, Derivation
from prefreg.expressions.syntax import has_cases, name_nodes, names_in, parse


def derive(table: JoinedFiles, expressions: Mapping[str, str]) -> None:
    """Add the columns, each with a record of how to compute it again."""
    made: dict[str, str] = {}  # names, by their expressions

    class Reuse(ast.NodeTransformer):
        """After `age: 2025 - born`, (2025 - born)^2 is the square of age."""

        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Call | ast.BinOp | ast.Compare) and ast.dump(node) in made:
                return ast.Name(made[ast.dump(node)])
            return self.generic_visit(node)

    for name, text in expressions.items():
        recipe = Derivation(parse(text))
        column = table.evaluate(recipe.node, state=recipe.state)
        for each in name_nodes(recipe.node):
            each.id = table.find(each.id) if table.has(each.id) else each.id
        spelt = ast.dump(recipe.node)
        recipe = replace(recipe, node=Reuse().visit(recipe.node))
        if name in table.columns:
            _set_aside(table, name, recipe)
            made.clear()
        else:
            made[spelt] = name
        table.columns[name] = Column(
            column.cells.rename(name), replace(column.about, made_by=recipe)
        )


def _set_aside(table: JoinedFiles, name: str, latest: Derivation) -> None:
    """Keep a column that is about to be replaced, for those that were made from it."""
    earlier = f"{name} (before derive)"
    while earlier in table.columns:
        earlier += "'"
    table.columns[earlier] = table.columns.pop(name)
    for recipe in (latest, *(each.about.made_by for each in table.columns.values())):
        for node in name_nodes(recipe.node) if recipe else ():
            node.id = earlier if node.id == name else node.id


def arithmetic_sources(table: JoinedFiles, names: Iterable[str]) -> list[str]:
    """The numeric columns whose size carries over into these derived ones."""
    found: dict[str, bool] = {}
    waiting = sorted(names)
    while waiting:
        recipe = table.whole(waiting.pop()).about.made_by
        if recipe and not recipe.is_step and not has_cases(recipe.node):
            new = [name for name in names_in(recipe.node) if table.has(name) and name not in found]
            found |= {name: table.whole(name).is_numeric for name in new}
            waiting += new
    return [name for name, is_numeric in found.items() if is_numeric]


def link_derived(
    table: JoinedFiles, columns: dict[str, Column], covariates: list[str], categorical: set[str]
) -> dict[str, Column]:
    """The study's columns, then what is needed to compute them again when one of them moves."""
    known = {table.find(name): name for name in columns}
    recipes = {name: how for name, each in table.columns.items() if (how := each.about.made_by)}
    inputs = {
        name: [each for each in names_in(how.node) if each in table.columns]
        for name, how in recipes.items()
    }
    variables = {table.find(name) for name in covariates}

    def origins() -> dict[str, set[str]]:
        """For each derived column, the nearest variables or files' columns behind it."""
        found: dict[str, set[str]] = {}
        for name, its in inputs.items():
            parts = ({each} if each in variables else found.get(each, {each}) for each in its)
            found[name] = set().union(*parts)
        return found

    # Two terms that can only move together, such as log(x) and log(x)^2, make x the variable.
    free = [its - variables for name, its in origins().items() if name in variables]
    steps = [recipes[name].is_step for name in inputs if name in variables]
    shared = Counter(
        min(its) for its, step in zip(free, steps, strict=True) if len(its) == 1 and not step
    )
    for name in (name for name, count in shared.items() if count > 1):
        if table[name].is_numeric and not table[name].missing.any():
            variables.add(name)

    def is_continuous(name: str) -> bool:
        column = columns.get(known.get(name, ""), table[name])
        return (
            column.is_numeric and known.get(name) not in categorical and len(column.distinct()) > 2
        )

    moving: set[str] = set()
    stands_for: dict[str, list[str]] = {}
    for name, behind in origins().items():
        if any(each in known or each in variables or each in moving for each in inputs[name]):
            moving.add(name)
        # As in a formula, a threshold on a number is a variable of its own.
        if behind <= variables and not (recipes[name].is_step and any(map(is_continuous, behind))):
            stands_for[name] = sorted({x for each in behind for x in stands_for.get(each, [each])})

    needed = set(known)
    for name in reversed(inputs):
        needed.update(inputs[name] if name in needed and name in moving else ())
    return dict(_linked(table, columns, known, needed, moving, stands_for))


def _linked(
    table: JoinedFiles,
    columns: dict[str, Column],
    known: dict[str, str],
    needed: set[str],
    moving: set[str],
    stands_for: dict[str, list[str]],
) -> Iterator[tuple[str, Column]]:
    """In the order in which they were made, and under the names that the study uses."""
    for name in [name for name in table.columns if name in needed]:
        column = columns[known[name]] if name in known else table[name]
        recipe = table.columns[name].about.made_by if name in moving else None
        if recipe:
            for node in name_nodes(recipe.node):
                node.id = known.get(node.id, node.id)
            behind = tuple(known.get(each, each) for each in stands_for.get(name, ()))
            recipe = replace(recipe, stands_for=behind)
        yield known.get(name, name), replace(column, about=replace(column.about, made_by=recipe))
