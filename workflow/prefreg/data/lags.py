"""`lag(x)`: the same person's value in an earlier round."""

import ast
from dataclasses import replace

import numpy as np
import pandas as pd

from prefreg.data.ids import read_ids, round_columns
from prefreg.data.joined import JoinedFiles
from prefreg.errors import InputError
from prefreg.expressions.column import Column
from prefreg.expressions.syntax import parse


def lagged(table: JoinedFiles, id_name: str | None, written: str) -> Column:
    """Missing where the person has no row in that round. Rows that `keep` drops still count."""
    if not id_name:
        raise InputError(f"{written} needs `id`, the column that identifies people.")
    node, distance, by = _arguments(written, round_columns(table.names))
    every_row = replace(table, kept=np.arange(len(table.parts[0].positions)))
    column, ids, rounds = every_row.evaluate(node), read_ids(table, id_name), table.whole(by)
    dated = not rounds.is_numeric and rounds.text().cells.dropna().str.match(r"\d{4}-\d\d").all()
    if not (dated or rounds.about.order):
        rounds = rounds.holding(rounds.numbers())
    turn = rounds.categories().cells.cat.codes.to_numpy(np.int64)
    keys = pd.MultiIndex.from_arrays([ids.cells.array, turn])
    known = np.flatnonzero(~ids.missing & ~rounds.missing)
    if not keys[known].is_unique:  # `keep` may have chosen one of several parts
        known = np.intersect1d(known, table.kept)
    if (again := keys[known].duplicated()).any():
        raise InputError(
            f"{written}: {rounds.take(known).place(again)} repeats a round of the same person. "
            "Name a column that numbers all of a person's rows, as in lag(x, order_by=decision)."
        )
    found = keys[known].get_indexer(pd.MultiIndex.from_arrays([ids.cells.array, turn - distance]))
    values = column.cells.array[known].take(found, allow_fill=True)
    about = replace(column.about, question="", made_by=None)
    return Column(pd.Series(values, column.cells.index, name=written), about)


def _arguments(written: str, rounds: list[str]) -> tuple[ast.expr, int, str]:
    call = parse(f"_{written}")
    assert isinstance(call, ast.Call)
    given = dict(zip(("x", "n", "order_by"), call.args, strict=False))
    given |= {str(keyword.arg): keyword.value for keyword in call.keywords}
    node, distance, by = given.pop("x", None), given.pop("n", None), given.pop("order_by", None)
    count = getattr(distance or ast.Constant(1), "value", None)
    if node is None or given or not (isinstance(count, int) and 0 < count < 10**6):
        raise InputError(f"Write {written} as lag(x), lag(x, 2) or lag(x, order_by=period).")
    if by is None and len(rounds) != 1:
        raise InputError(
            f"{written} needs the column that orders the rounds: write {written[:-1]}, "
            f"order_by={rounds[0] if rounds else 'COLUMN'})."
        )
    return node, count, ast.unparse(by) if by else rounds[0]
