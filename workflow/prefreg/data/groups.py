"""Which session or group each row is in."""

from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data import column_names, ids
from prefreg.data.flow import Flow
from prefreg.data.joined import JoinedFiles, Positions
from prefreg.errors import InputError
from prefreg.expressions.syntax import quoted
from prefreg.study.schema import Study

PERSON = "person"


class Groups(NamedTuple):
    """A division of the rows."""

    name: str  # `PERSON` if the groups are people
    codes: Positions  # for each row, from 0 in order of first appearance


def means_person(study: Study, table: JoinedFiles, column: str) -> bool:
    """Whether it is the id's part that names people, or is `id` and no other column is."""
    if not (study.id and column_names.is_person(column)):
        return False
    if not table.has(column):
        return column == "id"
    return table.find(column) in map(table.find, ids.id_columns(table, study.id))


def find_groups(study: Study, flow: Flow, by: tuple[str, ...]) -> Groups:
    """The combinations of some columns. Codes that restart in each session are told apart."""
    table, whose = flow.table, flow.individual
    parts = [whose if means_person(study, table, name) else codes_of(table, name) for name in by]
    codes = combined(parts)
    if session := restarts_in(flow, codes):
        written = ":".join(map(quoted, by))
        if column_names.restarts(by[-1]):
            codes = combined([codes_of(table, session), codes])
            flow.notes.append(
                f"The codes of {written} restart in each {session}, so they stand for "
                f"{codes.max() + 1:,} different groups."
            )
        elif is_constant(codes, within=whose):
            flow.notes.append(
                f"A code of {written} is the same group in every {session}. If the codes restart, "
                f"write (1 | {quoted(session)}/{written})."
            )
    return Groups(PERSON if (codes == whose).all() else ":".join(by), codes)


def restarts_in(flow: Flow, codes: Positions) -> str | None:
    """A column of sessions, each with its own people, in several of which some code occurs."""
    sessions = readable_codes(flow.table, column_names.sessions(flow.table.names))
    for name, session in sessions.items():
        is_across = not (is_constant(session, within=codes) or is_constant(codes, within=session))
        if is_across and is_constant(session, within=flow.individual):
            return name
    return None


def codes_of(table: JoinedFiles, name: str) -> Positions:
    """A column's values as numbers from 0, with -1 where they are missing."""
    return pd.factorize(table[name].cells.array)[0]


def readable_codes(table: JoinedFiles, names: Iterable[str]) -> dict[str, Positions]:
    """A column that the study does not use must not stop it."""
    found = {}
    for name in names:
        with suppress(InputError):
            found[name] = codes_of(table, name)
    return found


def combined(parts: list[Positions]) -> Positions:
    """A code for each combination, in order of first appearance."""
    codes = np.zeros(len(parts[0]), np.intp)
    for part in parts:
        codes = pd.factorize(codes * (part.max() + 2) + part)[0]
    return codes


def is_constant(codes: Positions, within: Positions) -> bool:
    """Whether each group has a single code, over the rows where both are known."""
    known = (codes >= 0) & (within >= 0)
    pairs = within[known] * (codes.max() + 1) + codes[known]
    return len(pd.unique(pairs)) == len(pd.unique(within[known]))
