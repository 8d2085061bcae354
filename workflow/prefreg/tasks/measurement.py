"""What a task says about each person's preference."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray


@dataclass(frozen=True)
class Measurement:
    """Each distinct answer allows some cells of the line. An interval is the one-cell case.

    `answers` has a row for each distinct answer: `choice` (its label), `value` (the raw choice
    as a number, NaN if there is none) and `rows` (how many list rows could be mistaken).

    `cells` has `answer`, `lower`, `upper` and `mistakes` (rows that the answer has wrong if the
    preference is in the cell). A time list adds `lower_sooner`, `lower_later`, `upper_sooner`
    and `upper_later`, the sums that set each bound.
    """

    answer: NDArray[np.int64]  # for each person, a row of `answers`
    answers: pd.DataFrame
    cells: pd.DataFrame
