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
from prefreg.study.scale_names import on_scale

_AS_LIST = PlainSerializer(np.ndarray.tolist)
Floats = Annotated[NDArray[np.float64], PlainValidator(lambda x: np.asarray(x, float)), _AS_LIST]
Ints = Annotated[NDArray[np.int64], PlainValidator(lambda x: np.asarray(x, np.int64)), _AS_LIST]

Scale = Literal["identity", "log", "log1m"]
MOST_INTEGRATED = 2  # preferences; their nodes multiply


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
    shapes: tuple[float, float] = (1.0, 1.0)  # of a beta density that multiplies it, for a share


class NoiseScale(Record):
    """A scale that is kept above `least`, below which no quadrature could follow it."""

    prior: Prior
    least: float
    start: float


class Regression(Record):
    """A design matrix with a name and a prior for each column."""

    terms: list[str]  # "Intercept" is the constant
    x: Floats
    priors: list[Prior]
    # If set, the priors of the intercept and the cut-points hold at this row of x, not at zero.
    centre: Floats | None = None


class Moving(Record):
    """Cut-offs that are a task's `cutoff_at` other preferences. NaN arguments leave one fixed."""

    task: str
    given: list[int]  # earlier preferences
    lower: Floats  # (answers, arguments)
    upper: Floats
    rows: Floats  # (rows, arguments)


class ListRows(Record):
    """A list whose rows are logistic in the distance from their cut-offs, over a scale."""

    cutoffs: Floats  # (rows,) infinite where one option is always better
    choices: Ints  # (answers, rows): 1 for the option above the cut-off, -1 below, 0 for none
    scale: NoiseScale


class Careless(Record):
    """Kinds of people whose answer has nothing to do with their preference."""

    kinds: list[str]  # at most three
    chances: Floats  # (answers, kinds) that such a person gives each answer
    priors: list[Prior]  # of each kind's share


class Loading(Record):
    """A later measure shows a shift plus a loading times the preference."""

    shift_prior: Prior
    loading_prior: Prior
    centre: float | None  # if set, the shift's prior holds at this preference, not at zero
    start: tuple[float, float]  # rough values of both


class Measure(Record):
    """One task's answers. Bounds and cut-offs are natural values, and may be infinite."""

    name: str
    scale: Scale  # the population's, for a preference's first measure
    answer: Ints  # (N,) which of the distinct answers each person gave, from 0
    lower: Floats  # (answers,) the interval of each; with mistakes, the one that needs fewest
    upper: Floats
    rows: ListRows | None = None
    moving: Moving | None = None
    careless: Careless | None = None
    loading: Loading | None = None
    noise: NoiseScale | None = None  # its sd, where other measures of the same people reveal it


class Preference(Record):
    """One preference: what measured it, and its population."""

    name: str
    scale: Scale
    regressor: Literal["natural", "population"]
    term: str  # as in the formula: "r", "log(delta)" or "log(1 - r)"
    measures: list[Measure]
    limits: tuple[float, float]  # natural values, within the scale's range
    mean: Regression  # (N, terms), on the population's scale
    sd_prior: Prior
    jacobian: bool = True  # False leaves out the log scale's Jacobian, as the chapter does
    reliability: float | None = None  # as stated, for measures with no `noise` of their own

    @property
    def is_noisy(self) -> bool:
        """Whether the measures show the preference with a normal error."""
        return len(self.measures) > 1 or (self.reliability or 1) < 1

    @property
    def as_recorded(self) -> bool:
        """Whether nothing says how noisy the first task is, so that it is taken at its word."""
        return self.reliability is None and self.measures[0].noise is None

    def label_of(self, measure: Measure) -> str:
        """What stands in brackets in the names of a measure's parameters."""
        return f"{self.name},{measure.name}" if len(self.measures) > 1 else self.name

    def with_reliability(self, reliability: float) -> "Preference":
        """A list with moving cut-offs cannot have noise too, so its likeliest interval serves."""
        measures = [
            each.model_copy(update={"rows": None, "careless": None})
            if each.rows and each.moving
            else each
            for each in self.measures
        ]
        return self.model_copy(update={"reliability": reliability, "measures": measures})

    @property
    def on_scale(self) -> str:
        """As its population's parameters name it: "r", "log(delta)" or "log(1 - r)"."""
        return on_scale(self.name, self.scale)


class Grouping(Record):
    """Groups whose effects on some terms are normal, in the outcome or in a preference's mean."""

    name: str
    group: Ints  # from 0, for each outcome row or, in a mean, for each person
    preference: int | None = None  # whose mean it is in
    is_person: bool = False  # then `group` is the outcome's `person`
    columns: list[int] = [-1]  # each term's column in that regression; -1 for the constant
    origins: list[float] = [0.0]  # taken from each column
    blocks: list[int] = [0]  # ascending; terms in one block are correlated
    sd_priors: list[Prior]
    lkj_shape: float = 2.0

    @property
    def groups(self) -> int:
        return int(self.group.max()) + 1

    def design(self, x: Floats, constant: float = 1.0) -> Floats:
        """The terms' values in rows `x`. With a `constant` of 0, `x` holds derivatives."""
        return np.column_stack(
            [
                np.full(len(x), constant) if column < 0 else x[:, column] - constant * origin
                for column, origin in zip(self.columns, self.origins, strict=True)
            ]
        )


class Outcome(Record):
    """The outcome of each row."""

    name: str
    family: str  # its name in `FAMILIES`
    person: Ints  # (R,) from 0, ascending; everyone has a row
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
    values: dict[int, float] = {}  # by preference, a natural value that everyone has
    sds: dict[int, float] = {}  # by preference, the population SDs by which everyone moves


class Effect(Record):
    """An average, over rows, of a change in the expected outcome.

    contrast:   the prediction at `after` less the one at `before`.
    derivative: `after` holds the derivatives of its columns with respect to the variable.
    preference: the derivative with respect to the regressor of `preference`.
    prediction: no change, but the prediction at `after`.
    """

    estimand: Estimand
    kind: Literal["contrast", "derivative", "preference", "prediction"]
    before: Setting = Setting()
    after: Setting = Setting()
    preference: int = 0
    rows: Ints | None = None  # (R,) 1 for the rows to average over; all by default
    by_category: bool = False  # ordered: also on each category's probability

    @property
    def name(self) -> str:
        return self.estimand.name


class Curve(Record):
    """A line of a figure along one preference, for everyone or for one group."""

    preference: int
    by: str | None = None
    group: str = ""
    setting: Setting = Setting()  # puts everyone in the group
    rows: Ints | None = None  # or else 1 for its outcome rows or, in a distribution, its people


class Problem(Record):
    """Everything that defines a posterior and the quantities reported from it."""

    people: list[str]  # ids
    outcome: Outcome | None  # None leaves the tasks and the population, and `regression` empty
    regression: Regression  # (R, terms), with every preference's regressor set to 1
    # For each term, the regressor that multiplies it, or -1. Each preference has one regressor,
    # and after those come the squares of the regressors of the preferences in `squares`.
    multiplies: list[int]
    squares: list[int] = []
    preferences: list[Preference]  # may be empty: an ordinary regression
    df_prior: Prior | None = None  # set for a Student-t population, which all preferences share
    lkj_shape: float = 2.0
    groupings: list[Grouping] = []
    effects: list[Effect] = []
    predictions: list[Curve] = []
    distributions: list[Curve] = []
    explained: int | None = None  # the preference that is the outcome; `effects` are on its mean
    median_effects: list[Effect] = []  # of the covariates in the mean of each one's `preference`
    head_count: int | None = None  # if `people` has someone once for each wave

    @property
    def n(self) -> int:
        """The number of observations."""
        return len(self.outcome.person if self.outcome else self.people)

    @property
    def can_sample(self) -> bool:
        """Cut-offs that move, and lists with mistakes but no noise, need fixed nodes."""
        measures = [(each, p.is_noisy) for p in self.preferences for each in p.measures]
        return not any(each.moving or (each.rows and not noisy) for each, noisy in measures)

    def regression_of(self, grouping: Grouping) -> Regression:
        if grouping.preference is None:
            return self.regression
        return self.preferences[grouping.preference].mean

    def without_outcome(self) -> "Problem":
        """The tasks and the population alone."""
        changes = {
            "outcome": None,
            "regression": Regression(terms=[], x=np.empty((0, 0)), priors=[]),
            "multiplies": [],
            "squares": [],
            "groupings": [each for each in self.groupings if each.preference is not None],
            "effects": [],
            "predictions": [],
            "distributions": [],
            "explained": None,
            "median_effects": [],
        }
        return self.model_copy(update=changes)
