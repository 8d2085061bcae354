"""What each family says of an outcome, given the linear predictor."""

from prefreg.families.binary import ApproximateProbit, Logit, Probit
from prefreg.families.family import Family
from prefreg.families.interval import Interval
from prefreg.families.linear import Linear
from prefreg.families.ordered import OrderedLogit, OrderedProbit

__all__ = ["FAMILIES", "Family"]

FAMILIES: dict[str, type[Family]] = {
    "probit": Probit,
    "logit": Logit,
    "ordered_probit": OrderedProbit,
    "ordered_logit": OrderedLogit,
    "linear": Linear,
    "interval": Interval,
    "probit_approx": ApproximateProbit,
}
