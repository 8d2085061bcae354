"""Notes on data that can be fitted as they stand, but seldom mean what the study takes them to."""

import re
from collections.abc import Iterator

from prefreg.expressions.cells import as_text
from prefreg.expressions.column import Column
from prefreg.expressions.formula import read_formula
from prefreg.study.schema import Study

_MISSING_CODES = (-9999, -999, -99, -98, -88, -77, -9, 99, 999, 9999)
_NO_ANSWER = re.compile(r"n.t know|no answer|refus|prefer not|not applicable|missing", re.I)


def about_formula(study: Study, columns: dict[str, Column]) -> Iterator[str]:
    """Preferences that were forgotten, and codes that are taken for quantities."""
    terms = read_formula(study.formula)[1]
    tasks = [task for each in study.preferences.values() for task in each.measures.values()]
    curves = [name for task in tasks for name in task.depends_on.values()]
    for name in study.preferences:
        if name not in terms.columns + curves:
            yield f"The preference {name} is not in the formula, so it has no effect to report."
    slopes = [each.columns[0] for each in terms.factors if each.is_column and not each.categorical]
    for name, column in columns.items():
        if not column.is_numeric:
            continue
        values = set(column.distinct())
        labels = {x: label for x in values if (label := column.about.labels.get(as_text(x)))}
        if name in slopes and len(values) > 2 and values <= labels.keys():
            yield f"{name} has value labels but enters as a number. For categories, use C({name})."
        for code in _like_no_answer(values, labels):
            yield (
                f"{name} holds {code:g}, which is taken as a value. If it means no answer, add "
                f"`recode: {{{name}: {{{code:g}: null}}}}`."
            )


def _like_no_answer(values: set[float], labels: dict[float, str]) -> list[float]:
    """Values that are labelled as no answer, or are a usual code for it and far from the rest."""
    codes = {code for code, label in labels.items() if _NO_ANSWER.search(label)}
    rest = values.difference(_MISSING_CODES)
    if rest and min(rest) >= 0:
        codes.update(code for code in _MISSING_CODES if not 0 < code <= 2 * max(rest))
    return sorted(codes & values)
