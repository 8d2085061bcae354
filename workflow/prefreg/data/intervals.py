"""The table of choices, intervals and head counts."""

import numpy as np
import pandas as pd

from prefreg.data.sample import Sample
from prefreg.tasks.measurement import Measurement

COLUMNS = ["preference", "choice", "lower", "upper", "people"]


def interval_table(sample: Sample) -> pd.DataFrame:
    """A row for each distinct answer. With mistakes, the span of the cells that need fewest."""
    tables = [
        _intervals(measurement).assign(preference=name)[COLUMNS]
        for name, measurement in sample.measurements.items()
    ]
    return pd.concat(tables, ignore_index=True) if tables else pd.DataFrame(columns=COLUMNS)


def _intervals(measurement: Measurement) -> pd.DataFrame:
    cells, answers = measurement.cells, measurement.answers
    likeliest = cells[cells["mistakes"] == cells.groupby("answer")["mistakes"].transform("min")]
    table = likeliest.groupby("answer").agg(lower=("lower", "min"), upper=("upper", "max"))
    return table.assign(choice=answers["choice"], people=np.bincount(measurement.answer))
