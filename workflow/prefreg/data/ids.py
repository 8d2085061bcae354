"""Who each row belongs to, within a file and across two."""

import re

import numpy as np
import pandas as pd

from prefreg.data.cells import as_text
from prefreg.data.table import Part, Positions, Table
from prefreg.data.values import loose, place, shown
from prefreg.errors import InputError
from prefreg.study.schema import ID_JOINER

MAX_JOINED_ROWS = 2_000_000
_ROUND = re.compile(r"(?:.*\.)?(?:period|round|trial|ronda|runde)(?:[ _]?(?:number|no|nr))?", re.I)


def as_ids(column: pd.Series) -> pd.Series:
    """Ids as text, so that 7 in a column of numbers is "7" in a column of words, but not "007"."""
    codes, values = pd.factorize(column.array)
    texts = pd.array([as_text(value) for value in np.asarray(values).tolist()], dtype="str")
    ids = pd.Series(texts.take(codes, allow_fill=True), column.index, name=column.name)
    ids.attrs = column.attrs
    return ids


def with_id(frame: pd.DataFrame, name: str | None) -> pd.DataFrame:
    """The file, with a column for an id that is made of several, as in `Session + Subject`."""
    if not name or name in frame or ID_JOINER not in name:
        return frame
    first, *others = (as_ids(one_file(frame)[part]) for part in name.split(ID_JOINER))
    return frame.assign(**{name: first.str.cat(others, sep=" / ")})


def round_columns(frame: pd.DataFrame) -> list[str]:
    """The columns that are named as a panel's rounds are."""
    return [name for name in frame.columns if _ROUND.fullmatch(name)]


def one_file(frame: pd.DataFrame, key: str = "data") -> Table:
    """The table of a single file."""
    every = np.arange(len(frame))
    return Table([Part(key, frame, every)], every)


def two_files(
    people: pd.DataFrame, rounds: pd.DataFrame, id_name: str, rounds_id_name: str
) -> tuple[Table, int]:
    """Each round beside its person's row, and the number of people who have no round.

    An id that is twice in `people` is joined twice, since a filter may yet remove one.
    """
    ours, theirs = as_ids(one_file(people)[id_name]), as_ids(one_file(rounds)[rounds_id_name])
    _refuse_near_misses(ours, theirs)
    known = pd.DataFrame({"id": ours.array, "data": np.arange(len(ours))}).dropna()
    if theirs.map(ours.value_counts()).sum() > MAX_JOINED_ROWS:
        refuse_repeats(ours.dropna(), "Give each person one row there.")
    pairs = pd.DataFrame({"id": theirs.array, "rounds": np.arange(len(theirs))})
    pairs = pairs.merge(known, how="left", on="id").fillna({"data": -1})
    parts = [
        Part(key, frame, pairs[key].to_numpy(np.intp))
        for key, frame in (("rounds", rounds), ("data", people))
    ]
    table = Table(parts, np.arange(len(pairs)))
    table.columns[id_name] = theirs.iloc[parts[0].positions]
    return table, ours[~ours.isin(theirs.unique())].nunique()


def _refuse_near_misses(ours: pd.Series, theirs: pd.Series) -> None:
    one, other = set(ours.dropna()), set(theirs.dropna())
    unmatched = {loose(each).lstrip("0"): each for each in sorted(one - other)}
    for each in sorted(other - one):
        if (near := unmatched.get(loose(each).lstrip("0"))) is not None:
            raise InputError(
                f"{place(ours, (ours == near).to_numpy())} has the id '{near}', but "
                f"{place(theirs, (theirs == each).to_numpy())} has '{each}'. Ids that differ in "
                "leading zeros or letter case are different people: write them the same way."
            )
    if not one & other:
        raise InputError(f"No id in {place(theirs)} is also in {place(ours)}.")


def refuse_repeats(ids: pd.Series, advice: str) -> None:
    """Stop at the first id that is on two rows."""
    if (again := ids.duplicated().to_numpy()).any():
        first, second = ids.index[ids == ids[again].iloc[0]][:2]
        raise InputError(
            f"{place(ids)}: the id '{shown(ids, again)}' is on rows {first} and {second}. {advice}"
        )


def spread_answer(column: pd.Series, person: Positions) -> pd.Series:
    """Copy a person's only answer to their rows that have none, as in a long export."""
    by_person = pd.Series(column.array).groupby(person)
    only = by_person.transform("first").where((by_person.transform("nunique") == 1) & (person >= 0))
    return column.where(column.notna(), only.to_numpy())


def varies(column: pd.Series, person: Positions) -> np.ndarray:
    """The rows that differ from their person's first. `person` counts from 0 without gaps."""
    codes = pd.factorize(column.array)[0]
    return codes != codes[np.unique(person, return_index=True)[1]][person]
