"""Which columns look like an id, an outcome and covariates."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from prefreg.data.column_names import is_group, is_wave, words
from prefreg.data.ids import round_columns

MAX_CATEGORIES = 11  # of an ordered outcome
MAX_ARMS = 30

_ID = re.compile(
    r"(?:(?:participant|subject|subj|respondent|person|worker) ?)?[pu]?id"
    r"|participant code|response id|participant|subject|respondent|person"
)
_OUTCOME = re.compile(
    r"\b(?:outcome|y|enter(?:ed)?|entry|compet\w*|trust\w*|cooperat\w*|contribut\w*|donat\w*"
    r"|effort|insur\w*|adopt\w*|bid)\b"
)
_TREATMENT = re.compile(r"\b(?:treat\w*|trt|arm|condition)\b")
_GENDER = re.compile(r"\b(?:gender|genre|sexe?|sexo|female|male|woman)\b")
_AGE = re.compile(r"\b(?:age|edad)\b")
# What survey platforms record about a response, as opposed to the answers in it.
_BOOKKEEPING = re.compile(
    r"^(?:participant |location|recipient|unnamed)|\b(?:(?:sub)?(?:session|group|subject)?id"
    r"|session|subsession|group|row|file|part|round|period|status|finished|progress|duration|consent"
    r"|payoff|date|year|click|submit)\b"
)


def is_whole(column: pd.Series) -> bool:
    """Whether the column holds whole numbers, and not all the same."""
    return column.dtype == float and column.nunique() > 1 and (column.dropna() % 1 == 0).all()


def find_id(table: pd.DataFrame, task_columns: list[str]) -> list[str]:
    """The columns that tell people apart: each has one answer, and at most one row in a round."""
    named = [name for name in table.columns if _ID.fullmatch(words(name))]
    sessions = [name for name in table.columns if words(name).startswith(("session", "file"))]
    rounds = round_columns(table.columns)[:1]
    rounds += ["Part"] * bool(rounds and "Part" in table)  # z-Tree counts periods within parts
    waves = [name for name in table.columns if is_wave(name) and name not in task_columns][:1]
    singly = [[name] for name in named]
    # A subject's number often starts again in each session.
    for names in singly + [[session, name] for session in sessions[:1] for name in named]:
        one_answer = (table.groupby(names)[task_columns].nunique() <= 1).all(axis=None)
        if one_answer and not (rounds and table[names + rounds].dropna().duplicated().any()):
            return names
    for name in named if waves else ():
        if not table[[name, *waves]].duplicated().any():
            return [name]
    first = table.iloc[:, 0]
    serial = first.is_unique and (first.dtype != float or is_whole(first))
    return [str(first.name)] if serial and first.name not in task_columns else []


def find_covariates(table: pd.DataFrame, labelled: Collection[str]) -> dict[str, bool]:
    """Treatment, gender and age, and whether the numbers of each stand for categories."""
    named = [name for name in map(str, table) if _is_covariate(table[name])]
    stems = {_stem(name) for name in named if _is_dummy(table[name])}
    found = {
        name: table[name].dtype == float
        and not _is_dummy(table[name])
        and (name in labelled or not _AGE.search(words(name)))
        for name in map(str, table)
        if name in named or (_is_dummy(table[name]) and _stem(name) in stems)
    }
    return {name: found[name] for name in _independent(table, found)}


def _is_covariate(column: pd.Series) -> bool:
    name, count = words(str(column.name)), column.nunique()
    if count < 2 or column.count() < len(column) / 2:
        return False
    if _AGE.search(name) and column.dtype == float:
        return True
    named = any(pattern.search(name) for pattern in (_TREATMENT, _GENDER, _AGE))
    few = count <= MAX_ARMS and (column.dtype != float or is_whole(column))
    return few and (named or _holds(column, "female", "male"))


def _is_dummy(column: pd.Series) -> bool:
    return set(column.dropna().unique()) == {0, 1}


def _stem(name: str) -> str:
    """What the names of a set of dummies share: "treat" in TreatA."""
    return words(name).partition(" ")[0] if "." not in name else words(name).rpartition(" ")[0]


def _independent(table: pd.DataFrame, coded: dict[str, bool]) -> list[str]:
    """Without what later columns already say. So the first of a set of dummies is the base."""
    rows = table[list(coded)].drop_duplicates().head(2000)
    design, kept = np.ones((len(rows), 1)), []
    for name in reversed(coded):
        column = rows[name]
        if coded[name] or column.dtype != float:
            column = pd.get_dummies(column, drop_first=True, dtype=float)
        wider = np.column_stack([design, column.where(rows[name].notna(), axis=0)])
        if np.linalg.matrix_rank(wider[~np.isnan(wider).any(axis=1)]) == wider.shape[1]:
            design = wider
            kept.append(name)
    return kept[::-1]


def outcome_candidates(table: pd.DataFrame) -> list[str]:
    """Columns that could be an outcome: no id, treatment or characteristic of the person."""
    excluded = (_BOOKKEEPING, _TREATMENT, _GENDER, _AGE)
    return [
        name
        for name in map(str, table)
        if family_of(table[name])
        and not (is_group(name) or is_wave(name))
        and not (_ID.fullmatch(words(name)) or any(each.search(words(name)) for each in excluded))
    ]


def named_as_outcome(name: str) -> bool:
    """In an oTree export only the field counts, since the app's name is on all its columns."""
    return bool(_OUTCOME.search(words(name.rpartition(".")[2])))


def family_of(column: pd.Series) -> str | None:
    """The regression that suits a column, if it can be an outcome as it stands."""
    count = column.nunique()
    if column.dtype != float:
        return "logit" if count == 2 and _holds(column, "no", "yes") else None
    if count <= 2:
        return "logit" if count == 2 else None
    return "ordered_logit" if count <= MAX_CATEGORIES and is_whole(column) else "linear"


def _holds(column: pd.Series, *texts: str) -> bool:
    return column.dtype != float and set(texts) <= {
        text.lower() for text in column.dropna().unique()
    }
