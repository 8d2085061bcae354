"""What the model fits: arrays and names, with no files, formulas or tasks left in them.

There are N people and R outcome rows. A preference has a natural value (r, delta), a value on
its population's scale, and a regressor, which is one of those two.
"""

from typing import Annotated, Literal

import numpy as np
from numpy.typing import NDArray
from pydantic import BaseModel, ConfigDict, PlainSerializer, PlainValidator

from prefreg.families import FAMILIES, Family
from prefreg.model.estimand import Estimand

_AS_LIST = PlainSerializer(np.ndarray.tolist)
Floats = Annotated[NDArray[np.float64], PlainValidator(lambda x: np.asarray(x, float)), _AS_LIST]
Ints = Annotated[NDArray[np.int64], PlainValidator(lambda x: np.asarray(x, np.int64)), _AS_LIST]

Scale = Literal["identity", "log", "log1m"]


class Record(BaseModel):
    """Immutable, and the same after a trip through JSON."""

    model_config = ConfigDict(extra="forbid", frozen=True, ser_json_inf_nan="constants")


class Prior(Record):
    """A Student-t density: normal at infinite `df`, Cauchy at 1, flat at infinite `scale`.

    On a parameter with bounds it is cut at them.
    """

    location: float = 0.0
    scale: float = 1.0
    df: float = np.inf


class Regression(Record):
    """A design matrix with a name and a prior for each column."""

    terms: list[str]  # "Intercept" is the constant
    x: Floats
    priors: list[Prior]
    # If set, the priors of the intercept and the cut-points hold at this row of x, not at zero.
    centre: Floats | None = None


class Curvature(Record):
    """Makes a time list's bounds move with each person's risk preference."""

    risk: int  # an earlier preference
    wealth: float
    lower_amounts: Floats  # (cells, 2): the sooner and later sums at each bound; NaN if open
    upper_amounts: Floats


class Preference(Record):
    """One preference: the cells that each answer allows, and its population."""

    name: str
    scale: Scale
    regressor: Literal["natural", "population"]
    term: str  # as in the formula: "r", "log(delta)" or "log(1 - r)"
    answer: Ints  # (N,) which of the distinct answers each person gave, from 0
    cell_answer: Ints  # (cells,) the answer that a cell belongs to
    lower: Floats  # (cells,) on the natural scale, within that scale's range; may be infinite
    upper: Floats
    mistakes: Ints  # (cells,) rows that the answer has wrong if the preference is in the cell
    answered_rows: Ints  # (answers,) rows that could be mistaken; zeros without `mistake_prior`
    mistake_prior: Prior | None = None  # of the error rate, which lies in (0, 1/2)
    mean: Regression  # (N, terms), on the population's scale
    sd_prior: Prior
    jacobian: bool = True  # False leaves out the log scale's Jacobian, as the chapter does
    curvature: Curvature | None = None


class Outcome(Record):
    """The outcome of each row."""

    name: str
    family: str  # its name in `FAMILIES`
    person: Ints  # (R,) from 0, ascending; everyone has a row unless there are no rows at all
    # Binary and ordered: the category, from 0, in both. Otherwise bounds, equal where exact.
    lower: Floats
    upper: Floats
    levels: list[str] = []  # the categories' labels
    scores: list[float] = []  # their values in an expected score: [0, 1] if binary
    # Linear and interval: effects are on E[y], on E[inv_logit(y)], or on E[y] clipped to `limits`.
    response: Literal["identity", "share", "censored"] = "identity"
    limits: tuple[float, float] = (-np.inf, np.inf)
    sigma_prior: Prior = Prior()
    cutpoint_prior: Prior = Prior()

    @property
    def kind(self) -> type[Family]:
        return FAMILIES[self.family]


class Setting(Record):
    """A counterfactual: other values for some columns of the designs."""

    columns: list[int] = []
    x: Floats = np.empty((0, 0))  # (R, columns)
    # By preference, an (N, terms) design: each person moves as their population's mean does.
    means: dict[int, Floats] = {}


class Effect(Record):
    """An average, over rows, of a change in the expected outcome.

    contrast:   the prediction at `after` less the one at `before`.
    derivative: `after` holds the derivatives of its columns with respect to the variable.
    preference: the derivative with respect to the regressor of `preference`.
    """

    estimand: Estimand
    kind: Literal["contrast", "derivative", "preference"]
    before: Setting = Setting()
    after: Setting = Setting()
    preference: int = 0
    rows: Ints | None = None  # (R,) 1 for the rows to average over; all by default
    by_category: bool = False  # ordered: also on each category's probability

    @property
    def name(self) -> str:
        return self.estimand.name


class Problem(Record):
    """Everything that defines a posterior and the quantities reported from it."""

    people: list[str]  # ids
    outcome: Outcome
    regression: Regression  # (R, terms), with every preference's regressor set to 1
    multiplies: list[int]  # for each term, the preference whose regressor multiplies it, or -1
    preferences: list[Preference]  # may be empty: an ordinary regression
    df_prior: Prior | None = None  # set for a Student-t population, which all preferences share
    lkj_shape: float = 2.0
    random_effect_prior: Prior | None = None  # of the sd; set when people have a random effect
    effects: list[Effect] = []
