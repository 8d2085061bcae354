"""The lines of a study's figures: which preference, in which groups."""

from collections.abc import Collection, Iterable

from prefreg.expressions.cells import as_text
from prefreg.expressions.factors import Factor
from prefreg.model.effects import setting
from prefreg.model.matrix import Design
from prefreg.model.problem import Curve
from prefreg.study.schema import Study

_MOST_STATED = 6  # groups in one figure
_MOST_FOUND = 4


def prediction_curves(study: Study, design: Design, regressors: dict[str, Factor]) -> list[Curve]:
    """By `effects_by`, or a variable that the preference interacts with, or the first with groups.

    Everyone is put in each group in turn. If the formula lacks the column, each keeps their own.
    """
    curves = []
    for name, regressor in regressors.items():
        terms = sorted(design.term_of, key=lambda term: regressor not in term)
        factors = [factor for term in terms for factor in term if factor in design.factors]
        by = _grouped_by([study.effects_by], factors, design, design.data.columns)
        preference = list(study.preferences).index(name)
        curves += _curves(preference, design, by, moved=bool(by and design.using(by)))
    return curves


def distribution_curves(
    study: Study, preference: int, mean: Design, by_person: Collection[str]
) -> list[Curve]:
    """By `effects_by` or `explain_gap`, or the first variable with groups in the mean."""
    by = _grouped_by([study.effects_by, study.explain_gap], mean.factors, mean, by_person)
    return _curves(preference, mean, by, moved=False)


def _grouped_by(
    stated: Iterable[str | None], factors: list[Factor], design: Design, usable: Collection[str]
) -> str | None:
    candidates = [(column, _MOST_STATED) for column in stated if column]
    candidates += [(factor.columns[0], _MOST_FOUND) for factor in factors if factor.is_column]
    return next(
        (
            column
            for column, most in candidates
            if column in usable and 2 <= design.data[column].nunique() <= most
        ),
        None,
    )


def _curves(preference: int, design: Design, by: str | None, moved: bool) -> list[Curve]:
    if by is None:
        return [Curve(preference=preference)]
    column, curves = design.column(by), []
    for group in column.levels():
        curve = Curve(preference=preference, by=by, group=as_text(group))
        if moved:
            curves.append(curve.model_copy(update={"setting": setting(design, by, group)}))
        else:
            members = (column.categories().cells == group).to_numpy(int)
            curves.append(curve.model_copy(update={"rows": members}))
    return curves
