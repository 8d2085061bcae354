"""What `prefreg init` shows a task, which answers with the keys that are left to settle."""

import re
from typing import Literal, NamedTuple

import numpy as np

from prefreg.tasks.utility import Floats

type Hint = tuple[str, str]  # a line of a drafted study file, and its comment


class Sighting(NamedTuple):
    """Columns that may hold a task: one number, a pair of bounds, or a list's rows."""

    layout: Literal["number", "bounds", "rows"]
    columns: list[str]
    words: str  # of their names, and of a list's question and answers, in lower case
    values: Floats = np.empty(0)  # the distinct ones of a number
    rows: int = 0  # of a list whose choices are recorded one by one

    def mentions(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})\b", self.words))

    def counts_up_to(self, largest: float) -> bool:
        """Whether it is one column of whole numbers from 0 to `largest`."""
        whole = (self.values % 1 == 0) & (self.values >= 0) & (self.values <= largest)
        return self.layout == "number" and bool(whole.all())

    def is_list(self, named: str, worded: str = "") -> bool:
        """Whether it is a list's count with such a name, or its choices with such a wording too."""
        if self.rows:
            return self.mentions(named) or bool(worded and self.mentions(worded))
        return self.mentions(named) and self.counts_up_to(50)
