"""Which columns look like an id, an outcome and covariates."""

import re

import pandas as pd

from prefreg.data.ids import round_columns

MAX_CATEGORIES = 11

_ID = re.compile(
    r"(?:(?:participant|subject|subj|respondent|person|worker) ?)?[pu]?id"
    r"|participant code|response id|participant|subject|respondent|person"
)
_OUTCOME = re.compile(
    r"\b(?:outcome|y|enter(?:ed)?|entry|compet\w*|trust\w*|cooperat\w*|contribut\w*|donat\w*"
    r"|effort|insur\w*|adopt\w*|choice|decision)\b"
)
_COVARIATE = re.compile(r"\b(?:gender|genre|sexe?|sexo|female|male|woman|age|edad|treat\w*)\b")
_AGE = re.compile(r"\b(?:age|edad)\b")
# What survey platforms record about a response, as opposed to the answers in it.
_BOOKKEEPING = re.compile(
    r"^(?:participant |location|recipient|unnamed)|\b(?:id|session|subsession|round|period|status"
    r"|finished|progress|duration|consent|payoff|date|year|click|submit)\b"
)


def words(column: str) -> str:
    """`bret.1.player.boxesCollected` as "bret 1 player boxes collected"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower()
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced))


def is_whole(column: pd.Series) -> bool:
    """Whether the column holds whole numbers, and not all the same."""
    return column.dtype == float and column.nunique() > 1 and (column.dropna() % 1 == 0).all()


def find_id(table: pd.DataFrame, task_columns: list[str]) -> list[str]:
    """The columns that tell people apart: each has one answer, and at most one row in a round."""
    named = [name for name in table.columns if _ID.fullmatch(words(name))]
    sessions = [name for name in table.columns if words(name).startswith("session")]
    rounds = round_columns(table.columns)[:1]
    singly = [[name] for name in named]
    # A subject's number often starts again in each session.
    for names in singly + [[session, name] for session in sessions[:1] for name in named]:
        one_answer = (table.groupby(names)[task_columns].nunique() <= 1).all(axis=None)
        if one_answer and not (rounds and table[names + rounds].dropna().duplicated().any()):
            return names
    first = table.iloc[:, 0]
    serial = first.is_unique and (first.dtype != float or is_whole(first))
    return [str(first.name)] if serial and first.name not in task_columns else []


def find_covariates(table: pd.DataFrame) -> list[str]:
    """Gender, age and treatment, where a regression could use them as they stand."""
    found = []
    for name, column in table.items():
        values = column.dropna().unique()
        usable = len(values) > 1 and (column.dtype == float or len(values) <= MAX_CATEGORIES)
        if usable and (_COVARIATE.search(words(str(name))) or _holds(column, "female", "male")):
            found.append(str(name))
    return found[:4]


def is_coded(column: pd.Series) -> bool:
    """Whether a covariate's numbers stand for categories, between which a slope means nothing."""
    few = is_whole(column) and column.nunique() <= MAX_CATEGORIES
    dummy = column.dropna().isin([0, 1]).all()
    return few and not dummy and not _AGE.search(words(str(column.name)))


def find_outcome(table: pd.DataFrame) -> str | None:
    """A column named like an outcome, or else the first yes-or-no answer, or else any number."""
    candidates = [
        name
        for name in table.columns
        if family_of(table[name]) and not _BOOKKEEPING.search(words(name))
    ]
    return min(
        candidates,
        key=lambda name: (not _OUTCOME.search(words(name)), table[name].nunique() > 2),
        default=None,
    )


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
