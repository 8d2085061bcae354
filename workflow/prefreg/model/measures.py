"""How each task's answers depend on the preference."""

import numpy as np

from prefreg.errors import InputError
from prefreg.model.agreement import agreement
from prefreg.model.choices import describe_answers
from prefreg.model.priors import CARELESS_SHARE, CONSTANT_WIDTH, PriorBook, Spread, robust_spread
from prefreg.model.problem import (
    Careless,
    Floats,
    ListRows,
    Loading,
    Measure,
    Moving,
    NoiseScale,
    Prior,
)
from prefreg.model.scales import to_population
from prefreg.study.schema import Study
from prefreg.tasks.measure import Measurement
from prefreg.tasks.reading import CARELESS


def build_measures(
    name: str, study: Study, measurements: dict[str, Measurement], book: PriorBook
) -> list[Measure]:
    """A preference's measures. Their default priors scale with the spread of their answers."""
    keys, several = study.preferences[name], len(measurements) > 1
    shown = {key: _shown(name, each) for key, each in measurements.items()}
    spreads = {key: _spread(each, shown[key]) for key, each in measurements.items()}
    directions, paired = agreement(name, keys, shown)
    first, measures = next(iter(measurements)), []
    for key, measurement in measurements.items():
        label, spread = f"{name},{key}" if several else name, spreads[key]
        if measurement.moving and measurement.choices is not None and (several or keys.reliability):
            raise InputError(
                f"preferences.{name}: a list whose cut-offs move cannot have both mistakes and "
                "noise. Use `inconsistent: count`, whose errors the noise then covers."
            )
        loading = noise = None
        if key != first:
            ratio = directions[key] * spread.scale / spreads[first].scale
            usual = 1.0 if measurement.scale == keys.scale else ratio
            expected = usual * keys.measures[key].direction_known
            loading = _loading(label, expected, ratio, spread, spreads[first].location, book)
        if key in paired:
            default = Prior(location=0.6 * spread.scale, scale=0.4 * spread.scale)
            prior = book.prior(default, f"noise({label})")
            noise = NoiseScale(prior=prior, least=0.1 * spread.scale, start=0.6 * spread.scale)
        measures.append(
            Measure(
                name=key,
                scale=measurement.scale,
                answer=measurement.answer,
                lower=measurement.cells["lower"],
                upper=measurement.cells["upper"],
                rows=_rows(label, measurement, spread, book),
                moving=_moving(study, measurement),
                careless=_careless(label, measurement, book),
                loading=loading,
                noise=noise,
            )
        )
    return measures


def _shown(preference: str, measurement: Measurement) -> Floats:
    """Each person's midpoint on the measure's scale, or NaN."""
    midpoints = describe_answers(measurement).midpoint[measurement.answer]
    if np.isnan(midpoints).all():
        raise InputError(f"preferences.{preference}: nobody in the sample answered a task.")
    return to_population(measurement.scale, midpoints)


def _spread(measurement: Measurement, shown: Floats) -> Spread:
    edges = measurement.cells[["lower", "upper"]].to_numpy(float).ravel()
    return robust_spread(shown, to_population(measurement.scale, edges))


def _loading(
    label: str, expected: float, ratio: float, spread: Spread, centre: float, book: PriorBook
) -> Loading:
    """`ratio` is the loading that would give this measure the first one's reliability."""
    width = max(abs(expected), abs(ratio)) * (1 if expected else 1.5)
    stated = book.states(shift := f"shift({label})")
    usual = Prior(location=spread.location, scale=CONSTANT_WIDTH * spread.scale)
    return Loading(
        shift_prior=book.prior(usual, shift),
        loading_prior=book.prior(Prior(location=expected, scale=width), f"loading({label})"),
        centre=None if stated else centre,
        start=(spread.location - ratio * centre, ratio),
    )


def _rows(label: str, measurement: Measurement, spread: Spread, book: PriorBook) -> ListRows | None:
    if measurement.cutoffs is None or measurement.choices is None:
        return None
    prior = book.prior(Prior(scale=spread.scale), f"error_scale({label})")
    scale = NoiseScale(prior=prior, least=0.01 * spread.scale, start=0.2 * spread.scale)
    return ListRows(cutoffs=measurement.cutoffs, choices=measurement.choices, scale=scale)


def _careless(label: str, measurement: Measurement, book: PriorBook) -> Careless | None:
    groups = [f"careless({label})"]
    if measurement.choices is not None:
        kinds, chances = ["random"], 0.5 ** np.abs(measurement.choices).sum(axis=1, keepdims=True)
        groups.append(f"mistakes({label})")
    elif measurement.careless:
        kinds = [column.removeprefix("if_") for column in CARELESS]
        chances = measurement.answers[list(CARELESS)].to_numpy(float)
    else:
        return None
    priors = [book.prior(CARELESS_SHARE, f"careless({label}):{kind}", *groups) for kind in kinds]
    return Careless(kinds=kinds, chances=chances, priors=priors)


def _moving(study: Study, measurement: Measurement) -> Moving | None:
    if (cutoffs := measurement.moving) is None:
        return None
    return Moving(
        task=cutoffs.task,
        given=[list(study.preferences).index(each) for each in cutoffs.given],
        lower=cutoffs.lower,
        upper=cutoffs.upper,
        rows=cutoffs.rows,
    )
