"""Who each row belongs to, within a file and across several."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from prefreg.data.dataset import Dataset
from prefreg.data.joined import JoinedFile, JoinedFiles, Positions
from prefreg.errors import InputError
from prefreg.expressions.cells import loose
from prefreg.expressions.column import Column
from prefreg.study.schema import ID_JOINER

MAX_JOINED_ROWS = 2_000_000
_ROUND = re.compile(r"(?:.*\.)?(?:period|round|trial|ronda|runde)(?:[ _]?(?:number|no|nr))?", re.I)


def round_columns(names: Iterable[str]) -> list[str]:
    """The columns that are named as a panel's rounds are."""
    return [name for name in names if _ROUND.fullmatch(name)]


def id_columns(table: JoinedFiles, name: str) -> list[str]:
    """The columns that make up an id, which are from now on read as they are spelt."""
    parts = [name] if name in table.names else name.split(ID_JOINER)
    table.uses |= {table.find(part): "id" for part in parts if table.has(part)}
    return parts


def read_ids(table: JoinedFiles, name: str) -> Column:
    """Each row's id as text. It may be made of several columns, as in `Session + Subject`."""
    first, *others = (table.whole(part).text() for part in id_columns(table, name))
    if not others:
        return first
    joined = first.cells.str.cat([each.cells.to_numpy() for each in others], sep=" / ")
    return Column(joined.rename(name), first.about)


def one_file(data: Dataset, key: str = "data") -> JoinedFiles:
    """The table of a single file."""
    every = np.arange(len(data.cells))
    return JoinedFiles([JoinedFile(key, data, every)], every)


def with_people(
    table: JoinedFiles, own_id: str, key: str, people: Dataset, id_name: str
) -> tuple[JoinedFiles, int]:
    """Each row beside its person's row in `people`, and the number of people who have none.

    An id that is twice in `people` is joined twice, since a filter may yet remove one.
    """
    ours, theirs = read_ids(one_file(people), id_name), read_ids(table, own_id)
    refuse_near_misses(ours, theirs)
    known = pd.DataFrame({"id": ours.cells.array, "person": np.arange(len(ours.cells))}).dropna()
    if theirs.cells.map(ours.cells.value_counts()).sum() > MAX_JOINED_ROWS:
        refuse_repeats(ours.take(~ours.missing), "Give each person one row there.")
    pairs = pd.DataFrame({"id": theirs.cells.array, "row": np.arange(len(theirs.cells))})
    pairs = pairs.merge(known, how="left", on="id").fillna({"person": -1})
    row = pairs["row"].to_numpy(np.intp)
    parts = [JoinedFile(part.key, part.data, part.positions[row]) for part in table.parts]
    parts.append(JoinedFile(key, people, pairs["person"].to_numpy(np.intp)))
    joined = JoinedFiles(parts, np.arange(len(pairs)), {id_name: theirs.take(row)})
    return joined, len(set(ours.distinct()).difference(theirs.distinct()))


def refuse_near_misses(ours: Column, theirs: Column) -> None:
    """Two files' ids must meet, and not by a hair fail to."""
    one, other = set(ours.distinct()), set(theirs.distinct())
    unmatched = {loose(each).lstrip("0"): each for each in sorted(one - other)}
    for each in sorted(other - one):
        if (near := unmatched.get(loose(each).lstrip("0"))) is not None:
            raise InputError(
                f"{ours.place((ours.cells == near).to_numpy())} has the id '{near}', but "
                f"{theirs.place((theirs.cells == each).to_numpy())} has '{each}'. Ids that differ "
                "in leading zeros or letter case are different people: write them the same way."
            )
    if not one & other:
        raise InputError(f"No id in {theirs.place()} is also in {ours.place()}.")


def refuse_repeats(ids: Column, advice: str) -> None:
    """Stop at the first id that is on two rows."""
    if (again := ids.cells.duplicated().to_numpy()).any():
        first, second = ids.cells.index[ids.cells == ids.cells[again].iloc[0]][:2]
        raise InputError(
            f"{ids.place()}: the id '{ids.shown(again)}' is on rows {first} and {second}. {advice}"
        )


def spread_answer(column: Column, person: Positions) -> Column:
    """Copy a person's only answer to their rows that have none, as in a long export."""
    by_person = pd.Series(column.cells.array).groupby(person)
    only = by_person.transform("first").where((by_person.transform("nunique") == 1) & (person >= 0))
    return column.holding(column.cells.where(~column.missing, only.to_numpy()).array)


def varies(cells: pd.Series, person: Positions) -> np.ndarray:
    """The rows that differ from their person's first. `person` counts from 0 without gaps."""
    codes = pd.factorize(cells.array)[0]
    return codes != codes[np.unique(person, return_index=True)[1]][person]
