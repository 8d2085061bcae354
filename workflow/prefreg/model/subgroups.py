"""Effects within groups, and how much of the gap between two groups preferences account for."""

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text
from prefreg.model.effects import setting
from prefreg.model.estimand import ONE_SD, Estimand
from prefreg.model.matrix import Design
from prefreg.model.problem import Effect, Setting

MAX_GROUPS = 20


def effects_by(column: str, design: Design, effects: dict[str, list[Effect]]) -> list[Effect]:
    """Every other variable's effects, averaged over each group's rows."""
    if column not in design.data:
        raise InputError(f"effects_by: {column} is not a column of the data.")
    cells = design.column(column).categories().cells
    groups = design.column(column).levels()
    if not 2 <= len(groups) <= MAX_GROUPS:
        raise InputError(
            f"effects_by: {column} has {len(groups):,} value(s), and it needs 2 to {MAX_GROUPS}."
        )
    rows = {as_text(group): (cells == group).to_numpy(int) for group in groups}
    return [
        effect.model_copy(
            update={"estimand": effect.estimand.replace(by=column, group=group), "rows": members}
        )
        for variable, its_effects in effects.items()
        if variable != column
        for effect in its_effects
        for group, members in rows.items()
        if effect.estimand.change != ONE_SD
    ]


def gap_effects(column: str, design: Design, means: dict[int, Design]) -> list[Effect]:
    """The whole gap, and the part that comes from moving only the populations' means."""
    if not design.using(column):
        raise InputError(f"explain_gap: add {column} to the formula, or its gap has no other part.")
    if len(groups := design.column(column).levels()) != 2:
        raise InputError(f"explain_gap: {column} has {len(groups):,} values, and it needs 2.")
    for factor in design.using(column):
        if factor.is_column:
            groups = design.levels.get(factor, groups)
    moved = {index: mean for index, mean in means.items() if mean.using(column)}
    if not moved:
        raise InputError(
            f"explain_gap: {column} must be constant within each person, and be in the "
            "`population.mean` of a preference that the formula uses."
        )
    whole, shifted = [], []
    for group in groups:
        designs = {}
        for index, mean in moved.items():
            change = setting(mean, column, group)
            designs[index] = mean.x.copy()
            designs[index][:, change.columns] = change.x
        whole.append(setting(design, column, group).model_copy(update={"means": designs}))
        shifted.append(Setting(means=designs))
    gap = Estimand(variable=column, contrast=" - ".join(map(as_text, groups[::-1])))
    return [
        Effect(estimand=gap.replace(gap=part), kind="contrast", before=before, after=after)
        for part, (before, after) in {"whole": whole, "explained": shifted}.items()
    ]
