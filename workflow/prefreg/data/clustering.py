"""Finds regressors that were assigned by session or group, which the study must allow for."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data import column_names
from prefreg.data.flow import Flow
from prefreg.data.groups import (
    Groups,
    codes_of,
    combined,
    is_constant,
    readable_codes,
    restarts_in,
)
from prefreg.data.joined import Positions
from prefreg.data.variables import Usage
from prefreg.errors import InputError
from prefreg.expressions.syntax import quoted
from prefreg.keys import in_yaml

_FEWEST_MEMBERS = 1.5  # on average; in groups of one, everything is constant


class Cluster(NamedTuple):
    """A column that looks like a grouping, and a regressor that is constant within its groups."""

    column: str
    regressor: str
    groups: int

    @property
    def term(self) -> str:
        return f"(1 | {quoted(self.column)})"


def refuse_clusters(
    flow: Flow, usage: Usage, groups: Collection[Groups], independent: list[str]
) -> None:
    """Intervals that take a group's members for independent would be far too narrow."""
    table = flow.table
    fixed = [table.find(name) for name in usage.plain_terms]
    said = [*independent, *(name for name in usage.group_columns if table.has(name))]
    allowed_for = [each.codes for each in groups]
    allowed_for += [codes_of(table, name) for name in fixed if column_names.is_session(name)]
    regressors = {name: codes_of(table, name) for name in usage.regressors}
    for found in find_clusters(flow, regressors, [*fixed, *map(table.find, said)], allowed_for):
        raise InputError(
            f"{found.regressor} is the same for everyone in each of the {found.groups:,} groups of "
            f"'{found.column}' in {table.source}. Whatever else a group shares would pass for its "
            f"effect. Add `+ {found.term}` to the formula or, if a group's members are "
            f"independent, add the line `independent: [{in_yaml(found.column)}]`."
        )


def find_clusters(
    flow: Flow,
    regressors: Mapping[str, Positions],
    passed_over: Collection[str] = (),
    allowed_for: Collection[Positions] = (),
) -> Iterator[Cluster]:
    """From the largest groups down, leaving out regressors that larger ones account for."""
    allowed_for = list(allowed_for)
    for name, codes in _candidates(flow, passed_over):
        count = len(pd.unique(codes[codes >= 0]))
        # With a code for each treatment, any column but a session is the treatment by another name.
        is_session = column_names.is_session(name) and is_constant(codes, within=flow.individual)
        for regressor, values in regressors.items():
            distinct = len(pd.unique(values[codes >= 0]))
            if (
                distinct > 1
                and (is_session or count > distinct)
                and is_constant(values, within=codes)
                and not any(
                    is_constant(outer, within=codes) and is_constant(values, within=outer)
                    for outer in allowed_for
                )
            ):
                yield Cluster(name, regressor, count)
                allowed_for.append(codes)


def _candidates(flow: Flow, passed_over: Collection[str]) -> list[tuple[str, Positions]]:
    table, whose, found = flow.table, flow.individual, []
    named = (column_names.is_session, column_names.is_group, column_names.is_wave)
    names = [x for x in table.names if x not in passed_over and any(test(x) for test in named)]
    for name, codes in readable_codes(table, names).items():
        # A wave that recruits its own people is a session; one that revisits them is a round.
        if column_names.is_wave(name) and not (
            "wave" in name.casefold() and is_constant(codes, within=whose)
        ):
            continue
        known = codes >= 0
        if column_names.restarts(name) and (session := restarts_in(flow, codes)):
            codes = np.where(known, combined([codes_of(table, session), codes]), -1)
        members = len(pd.unique(combined([codes, whose])[known]))
        if members >= _FEWEST_MEMBERS * len(pd.unique(codes[known])) > 0:
            found.append((name, codes))
    return sorted(found, key=lambda each: (each[1].max(), not column_names.is_session(each[0])))
