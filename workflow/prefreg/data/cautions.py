"""Notes on studies that can be fitted as they stand, but may not be what was meant."""

from collections.abc import Iterator

from prefreg.expressions.cells import as_text
from prefreg.expressions.column import Column
from prefreg.expressions.formula import read_formula
from prefreg.expressions.syntax import quoted
from prefreg.study.schema import Study


def about_formula(study: Study, columns: dict[str, Column]) -> Iterator[str]:
    """Preferences that were forgotten, and codes that are taken for quantities."""
    terms = read_formula(study.formula)[1]
    tasks = [task for each in study.preferences.values() for task in each.measures.values()]
    curves = [name for task in tasks for name in task.depends_on.values()]
    for name in study.preferences:
        if name not in terms.columns + curves and not study.explained:
            yield f"The preference {name} is not in the formula, so it has no effect to report."
    slopes = [each.columns[0] for each in terms.factors if each.is_column and not each.categorical]
    for name in filter(columns.__contains__, slopes):
        values, labels = columns[name].distinct(), columns[name].about.labels
        if (
            columns[name].is_numeric
            and len(values) > 2
            and all(as_text(x) in labels for x in values)
        ):
            yield (
                f"{name} has value labels but enters as a number. For categories, use "
                f"C({quoted(name)})."
            )
