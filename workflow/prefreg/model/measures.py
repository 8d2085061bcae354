"""How each task's answers depend on the preference."""

from prefreg.errors import InputError
from prefreg.model.priors import MISTAKE_RATE, PriorBook
from prefreg.model.problem import ListRows, Measure, Moving
from prefreg.study.schema import Study
from prefreg.tasks.measure import Measurement


def build_measures(
    name: str, study: Study, measurements: dict[str, Measurement], book: PriorBook
) -> list[Measure]:
    """A preference's measures."""
    if len(measurements) > 1 or study.preferences[name].reliability:
        raise InputError(f"preferences.{name}: only one exact measure can be fitted.")
    return [_measure(name, *each, study, book) for each in measurements.items()]


def _measure(
    preference: str, name: str, measurement: Measurement, study: Study, book: PriorBook
) -> Measure:
    likeliest = measurement.cells[measurement.likeliest_cells()].groupby("answer")
    lowest, highest = likeliest["lower"].idxmin(), likeliest["upper"].idxmax()
    rows = moving = None
    if measurement.cutoffs is not None and measurement.choices is not None:
        prior = book.prior(MISTAKE_RATE, f"mistakes({preference})")
        rows = ListRows(
            cutoffs=measurement.cutoffs, choices=measurement.choices, mistake_prior=prior
        )
    if cutoffs := measurement.moving:
        moving = Moving(
            task=cutoffs.task,
            given=[list(study.preferences).index(each) for each in cutoffs.given],
            lower=cutoffs.lower[lowest],
            upper=cutoffs.upper[highest],
            rows=cutoffs.rows,
        )
    return Measure(
        name=name,
        scale=measurement.scale,
        answer=measurement.answer,
        lower=measurement.cells["lower"][lowest],
        upper=measurement.cells["upper"][highest],
        rows=rows,
        moving=moving,
    )
