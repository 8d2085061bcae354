"""The table of choices, intervals and head counts."""

import numpy as np
import pandas as pd

from prefreg.data.sample import Sample
from prefreg.tasks.measure import Measurement

COLUMNS = ["preference", "choice", "lower", "upper", "people"]


def interval_table(sample: Sample) -> pd.DataFrame:
    """A row for each distinct answer. With mistakes, the span of the cells that need fewest."""
    tables = [
        _intervals(measurement).assign(preference=name)[COLUMNS]
        for name, measurements in sample.measurements.items()
        for measurement in measurements.values()
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _intervals(measurement: Measurement) -> pd.DataFrame:
    cells, answers = measurement.cells, measurement.answers
    likeliest = cells[measurement.likeliest_cells()]
    table = likeliest.groupby("answer").agg(lower=("lower", "min"), upper=("upper", "max"))
    return table.assign(choice=answers["choice"], people=np.bincount(measurement.answer))
