"""Refuses rows that would be counted as more people or more observations than they are."""

import re

import numpy as np
import pandas as pd

from prefreg.data import column_names, ids
from prefreg.data.flow import Flow
from prefreg.errors import InputError
from prefreg.expressions.column import Column, Metadata
from prefreg.study.schema import Study

_PERSON = re.compile(
    r"(?:.*[ _.])?(?:[psu]?id|(?:participant|subject|subj|sub|respondent|person|individual|player"
    r"|worker|user|response|student|prolific)[ _.]?(?:p?id|code|label|number|num|no|nr)?)"
    r"|code|name",
    re.IGNORECASE,
)
_UNLESS = "or, if every row is a different person, add `random_effect: false`."


def refuse_duplicates(study: Study, flow: Flow, answers: list[str]) -> None:
    """A panel needs `id`, and the file of people one row for each."""
    table = flow.table
    for people in table.parts[1:]:
        positions, first = np.unique(people.positions[table.kept], return_index=True)
        cells = flow.ids.cells.iloc[first].set_axis(people.data.cells.index[positions])
        listed = Column(cells.rename(study.id), Metadata(people.data.source))
        ids.refuse_repeats(listed, "Give each person one row there, or choose one with `keep`.")
    if study.random_effect is not None or table.parts[0].key == "rounds":
        return
    if study.id:
        _refuse_copies(flow)
    else:
        _refuse_hidden_panel(flow, answers, bool(study.explained))


def _refuse_copies(flow: Flow) -> None:
    """Where most people have one row, a second that equals it in every cell is no new round."""
    counts = np.bincount(flow.person)
    if 0 < (counts > 1).mean() < 0.5:
        rows = flow.table.parts[0].data.cells.iloc[flow.table.kept[counts[flow.person] > 1]]
        if len(rows.astype("str").drop_duplicates()) == (counts > 1).sum():
            ids.refuse_repeats(
                flow.ids,
                "The rows are the same in every column. Remove the copy or, if these are repeated "
                "outcomes, add `random_effect: true`.",
            )


def _refuse_hidden_panel(flow: Flow, answers: list[str], may_have_waves: bool) -> None:
    table, data = flow.table, flow.table.parts[0].data

    def stored(name: str) -> pd.Series:
        """Uninterpreted, since a column that the study does not use must not stop it."""
        return data.cells[name].iloc[table.kept].astype("str").replace("", None)

    names = [str(name) for name in data.cells]
    given = pd.DataFrame({name: table[name].cells.array for name in answers})
    people = [name for name in names if _PERSON.fullmatch(name) and name not in answers]
    sessions = [name for name in names if name.casefold().startswith("session")][:1]
    waves = [name for name in names if may_have_waves and column_names.is_wave(name)]
    candidates = [[name] for name in people] + [[s, name] for s in sessions for name in people]
    for key in candidates if len(given.dropna(how="all").drop_duplicates()) > 1 else ():
        groups = given.groupby([stored(name).array for name in key])
        one_answer = (groups.nunique() <= 1).all(axis=None)
        in_waves = any(
            not pd.concat(map(stored, [*key, x]), axis=1).duplicated().any() for x in waves
        )
        if (groups.size() > 1).any() and (one_answer or in_waves):
            line = f"[{', '.join(key)}]" if key[1:] else key[0]
            raise InputError(
                f"{table.source} has {len(given):,} rows for {groups.ngroups:,} values of {line}, "
                f"each with one answer to the task{' in a wave' * in_waves}. "
                f"Add `id: {line}` {_UNLESS}"
            )
    for name in ids.round_columns(names):
        if stored(name).nunique() > 1:
            raise InputError(
                f"{table.source} has several values of '{name}', but the study has no `id`. "
                f"Name the column that identifies people {_UNLESS}"
            )
