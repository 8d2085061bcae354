"""What a table of effects must say about noise and careless answers."""

from collections.abc import Iterator
from dataclasses import replace

import pandas as pd

from prefreg.checks.assessment import ASSUMED_RELIABILITY, Assessment, NoisyRefit, Resolution
from prefreg.checks.judgement import extremes, fineness, reliability
from prefreg.reporting.privacy import shareable
from prefreg.reporting.table import Table

_BESIDE = {"mean": f"At {ASSUMED_RELIABILITY}", "lower": "2.5%", "upper": "97.5%"}
_CARELESS = {"lowest": "the lowest", "highest": "the highest", "random": "at random"}


def as_recorded(preferences: list[str]) -> str:
    """What estimates are effects of, where reliability is unknown."""
    records = "this task records it" if len(preferences) == 1 else "these tasks record them"
    return f"{' and '.join(preferences)} as {records}"


def beside_noise(effects: Table, refit: NoisyRefit | None) -> Table:
    """An `effects_table` that says what it estimates, with the refit's effects in more columns."""
    if refit is None:
        return effects
    caption = f"{effects.caption}, with {as_recorded(refit.preferences)}"
    why = (
        "One task cannot reveal its own noise, which shrinks a preference's effect and credits it "
        "to covariates."
    )
    advice = "State the task's `reliability`, or add a second measure."
    if refit.failure:
        failure = shareable(refit.failure)
        found = f"The fit at a reliability of {ASSUMED_RELIABILITY} has no estimates. {failure}"
        return replace(effects, caption=caption, notes=[*effects.notes, f"{why} {found} {advice}"])
    found = f"The last three columns assume a reliability of {ASSUMED_RELIABILITY}."
    noisy = pd.DataFrame([each.model_dump() for each in refit.estimates]).set_index("term")
    noisy = noisy.reindex(effects.frame["name"]).set_axis(effects.frame.index)
    noisy["mean"] = noisy["mean"].mask(effects.frame["gap"].eq("share"), noisy["median"])
    return replace(
        effects,
        frame=effects.frame.join(noisy[list(_BESIDE)].add_prefix("noisy_")),
        caption=caption,
        columns={**(effects.columns or {}), **{f"noisy_{k}": v for k, v in _BESIDE.items()}},
        notes=[*effects.notes, f"{why} {found} {advice}"],
    )


def with_measurement(effects: Table, assessment: Assessment | None) -> Table:
    """`beside_noise`, with notes on each measure's reliability and careless answers."""
    if assessment is None:
        return effects
    table = beside_noise(effects, assessment.with_noise)
    notes = [note for each in assessment.preferences for note in _measure_notes(each)]
    return replace(table, notes=[*table.notes, *notes])


def warnings(assessment: Assessment | None) -> list[str]:
    """The parts of the verdict that found a fault."""
    preferences = assessment.preferences if assessment else []
    rulings = [ask(each) for each in preferences for ask in (fineness, reliability, extremes)]
    return [ruling.sentence for ruling in rulings if ruling.passed is False]


def _measure_notes(each: Resolution) -> Iterator[str]:
    several = len(each.measures) > 1
    if each.stated_reliability and each.stated_reliability < 1:
        yield f"Reliability of {each.preference}: {each.stated_reliability:.2f}, as stated."
    for measure in each.measures:
        name = f"{each.preference}, {measure.name}" if several else each.preference
        if found := measure.reliability:
            interval = f"95% interval {found.lower:.2f} to {found.upper:.2f}"
            yield f"Reliability of {name}: {found.median:.2f} ({interval})."
        if shares := [f"{x.mean:.1%} {_CARELESS[kind]}" for kind, x in measure.careless.items()]:
            yield f"Careless answers for {name}: {', '.join(shares)}."
