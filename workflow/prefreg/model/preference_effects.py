"""A preference's effects: its derivative, that of one SD, and that between two stated values."""

from prefreg.errors import InputError
from prefreg.expressions.cells import as_text, to_number
from prefreg.expressions.factors import Factor
from prefreg.model.estimand import ONE_SD, Estimand
from prefreg.model.problem import Effect, Setting
from prefreg.model.scales import natural_range
from prefreg.study.schema import Contrast, Study


def preference_effects(study: Study, name: str, regressor: Factor) -> list[Effect]:
    p, scale = list(study.preferences).index(name), study.preferences[name].scale
    # Half an SD either way, in the direction in which the regressor rises.
    half = -0.5 if scale == "log1m" and regressor.is_column else 0.5
    derivative = Estimand(variable=regressor.label)
    effects = [
        Effect(estimand=derivative, kind="preference", preference=p),
        Effect(
            estimand=derivative.replace(change=ONE_SD),
            kind="contrast",
            before=Setting(sds={p: -half}),
            after=Setting(sds={p: half}),
        ),
    ]
    if isinstance(stated := study.effects.get(name), Contrast):
        start, end = as_text(stated.from_), as_text(stated.to)
        before, after = (_at(name, p, value, natural_range(scale)) for value in (start, end))
        between = Estimand(variable=name, contrast=f"{end} - {start}", change=f"{start} to {end}")
        effects.append(Effect(estimand=between, kind="contrast", before=before, after=after))
    return effects


def _at(name: str, preference: int, stated: str, reach: tuple[float, float]) -> Setting:
    if stated.casefold() == "observed":
        return Setting()
    if (value := to_number(stated)) is None:
        raise InputError(f"effects.{name}: '{stated}' is not a number or `observed`.")
    if not reach[0] < value < reach[1]:
        raise InputError(
            f"effects.{name}: its population lies between {reach[0]:g} and {reach[1]:g}, and "
            f"{stated} does not. State values of {name} itself."
        )
    return Setting(values={preference: value})
