"""The table of choices, intervals and head counts."""

import numpy as np
import pandas as pd

from prefreg.data.sample import Sample
from prefreg.tasks.measure import Measurement

COLUMNS = ["preference", "choice", "lower", "upper", "people"]


def interval_table(sample: Sample) -> pd.DataFrame:
    """A row for each distinct answer. With mistakes, the span of the cells that need fewest.

    If a preference has several measures, a last column names them.
    """
    tables = [
        _intervals(measurement).assign(preference=name, measure=measure)
        for name, measurements in sample.measurements.items()
        for measure, measurement in measurements.items()
    ]
    columns = COLUMNS + ["measure"] * (len(tables) > len(sample.measurements))
    return (
        pd.concat(tables, ignore_index=True)[columns] if tables else pd.DataFrame(columns=columns)
    )


def _intervals(measurement: Measurement) -> pd.DataFrame:
    people = np.bincount(measurement.answer)
    return measurement.cells.assign(choice=measurement.answers["choice"], people=people)
