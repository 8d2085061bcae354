"""Two categories: the ordered model with one cut-point, fixed at zero."""

from prefreg.families.family import Indexes
from prefreg.families.links import APPROXIMATE_NORMAL, LOGISTIC, NORMAL, Array
from prefreg.families.ordered import Ordered


class Binary(Ordered):
    effect_on = "the probability"
    ordered = False
    most_categories, with_more = 2, "ordered_logit"

    @classmethod
    def scores(cls, levels: list[str]) -> list[float]:
        return [0.0, 1.0][: len(levels)]

    def log_likelihood(self, rows: Indexes, eta: Array) -> Array:
        return self.link.log_cdf((2 * self.outcome.lower[rows, None] - 1) * (eta - self.cuts))


class Logit(Binary):
    link = LOGISTIC


class Probit(Binary):
    link = NORMAL


class ApproximateProbit(Binary):
    link = APPROXIMATE_NORMAL
