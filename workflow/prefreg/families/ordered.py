"""Ordered categories, between cut-points of a latent outcome."""

from typing import Any, ClassVar

import numpy as np

from prefreg.errors import InputError
from prefreg.families.family import Family, Indexes
from prefreg.families.links import LOGISTIC, NORMAL, Array


class Ordered(Family):
    """It predicts the chance of passing each cut-point."""

    keys = ("levels",)
    effect_on = "the expected score"
    categorical, ordered = True, True
    most_categories: ClassVar[int] = 50
    with_more: ClassVar[str] = "linear"

    @classmethod
    def read(cls, name: str, values: Any, keys: Any) -> dict[str, Any]:
        """`values` is a pandas Categorical, whose categories are text."""
        levels = list(values.categories)
        if len(levels) > cls.most_categories:
            raise InputError(
                f"The outcome {name} has {len(levels):,} categories, and this family takes at most "
                f"{cls.most_categories}. Group them with `recode`, or use family {cls.with_more}."
            )
        codes = values.codes
        return {"lower": codes, "upper": codes, "levels": levels, "scores": cls.scores(levels)}

    @classmethod
    def scores(cls, levels: list[str]) -> list[float]:
        """The categories' own numbers if they all are numbers, and otherwise 1, 2, ..."""
        try:
            return np.asarray_chkfinite([float(level) for level in levels]).tolist()
        except ValueError:
            return [1.0 + position for position in range(len(levels))]

    @property
    def curves(self) -> int:
        return len(self.cuts)

    def log_likelihood(self, rows: Indexes, eta: Array) -> Array:
        edges = np.pad(self.cuts, ((1, 1), (0, 0)), constant_values=((-np.inf, np.inf), (0, 0)))
        category = self.outcome.lower[rows].astype(int)
        return self.link.log_between(edges[category] - eta, edges[category + 1] - eta)

    def predict(self, eta: Array) -> Array:
        return self.link.cdf(self._past_cuts(eta))

    def slope(self, eta: Array) -> Array:
        return self.link.density(self._past_cuts(eta))

    def simulate(self, eta: Array, rng: np.random.Generator) -> Array:
        return (rng.random(eta.shape) < self.predict(eta)).sum(axis=0, dtype=float)

    def _past_cuts(self, eta: Array) -> Array:
        # Single precision halves the time, and an average of probabilities needs no more.
        past_first = np.clip(eta - self.cuts[0], -1e9, 1e9).astype(np.float32)
        return past_first - (self.cuts - self.cuts[0]).astype(np.float32)[:, None]


class OrderedLogit(Ordered):
    link = LOGISTIC


class OrderedProbit(Ordered):
    link = NORMAL
