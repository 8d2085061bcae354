"""A preference that is the outcome may be measured again: each person has one for each wave."""

import pandas as pd

from prefreg.data import column_names, ids
from prefreg.data.groups import combined, is_constant, readable_codes
from prefreg.data.joined import JoinedFiles
from prefreg.errors import InputError
from prefreg.expressions.column import Column
from prefreg.study.schema import ID_JOINER


def split_waves(table: JoinedFiles, id_name: str, answers: list[str]) -> tuple[Column, Column]:
    """For each row, an id for the person in that wave, and one for the person."""
    stated = ids.read_ids(table, id_name)
    parts = ids.id_columns(table, id_name)
    waves = [name for name in table.names if column_names.is_wave(name)]
    waves += ids.round_columns(table.names)
    own = [name for name in parts if table.find(name) not in waves]
    if own and own != parts:
        return stated, ids.read_ids(table, ID_JOINER.join(own))

    person = pd.factorize(stated.cells.array)[0]
    given = [pd.factorize(table[name].cells.array)[0] for name in answers]

    def separating(names: list[str]) -> list[str]:
        """The columns within whose values each person has one answer, the coarsest first."""
        units = {
            name: combined([person, codes])
            for name, codes in readable_codes(table, names).items()
            if (codes[person >= 0] >= 0).all()
        }
        found = [x for x in units if all(is_constant(each, within=units[x]) for each in given)]
        return sorted(found, key=lambda name: units[name].max())

    if all(is_constant(each, within=person) for each in given):
        return stated, stated
    if by := separating(waves):
        wave = table[by[0]].text().cells.to_numpy()
    elif sessions := separating(column_names.sessions(table.names)):
        raise InputError(
            f"{stated.place()} has the same id with other answers in another {sessions[0]}. If "
            f"those are different people, write `id: [{sessions[0]}, {', '.join(parts)}]`. If the "
            f"same people came back, add `derive: {{wave: {sessions[0]}}}`."
        )
    else:
        wave = ("row " + table.row_numbers.astype("str")).to_numpy()
    return stated.holding(stated.cells.str.cat(wave, sep=" / ").array), stated
