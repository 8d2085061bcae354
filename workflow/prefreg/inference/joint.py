"""A problem arranged for computing, and its linear predictors in NumPy.

Stan samples the parameters. NumPy's densities measure the quadrature's error and recover each
person's preferences afterwards. Draws run along the last axis of every result.
"""

import numpy as np

from prefreg.families import Family
from prefreg.inference.answer_model import AnswerModel
from prefreg.inference.arrays import distinct, expand, starts
from prefreg.inference.layout import ParameterLayout
from prefreg.model.parameters import all_measures, ordered_groupings
from prefreg.model.problem import Floats, Ints, Outcome, Problem
from prefreg.model.scales import to_regressor

_NO_ROWS = Outcome.model_validate(
    {"name": "", "family": "logit", "person": [], "lower": [], "upper": []}
)


class Joint:
    """People with the same answers share a pattern; with the same mean too, a stratum."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.outcome = problem, problem.outcome or _NO_ROWS
        self.layout = ParameterLayout(problem)
        self.people = np.arange(len(problem.people))
        preferences, outcome = problem.preferences, self.outcome
        # Whether every row is an exact observation with a normal error.
        self.is_linear = not outcome.kind.categorical and (outcome.lower == outcome.upper).all()
        self.heavy_tailed = [
            bool(problem.df_prior) or (each.scale != "identity" and each.regressor == "natural")
            for each in [*preferences, *(preferences[p] for p in problem.squares)]
        ]
        # Row 0 marks the plain columns of the design, and row 1 + h those of regressor h.
        self.role = np.arange(-1, len(self.heavy_tailed))[:, None] == np.array(problem.multiplies)

        self.groupings = ordered_groupings(problem)
        self.person_grouping = next((each for each in self.groupings if each.is_person), None)
        self.shared_groupings = [each for each in self.groupings if not each.is_person]
        sizes = np.array([each.groups * len(each.columns) for each in self.groupings], np.int64)
        self.first_effect = np.r_[0, np.cumsum(sizes)]
        self.shared_effects = int(self.first_effect[len(self.shared_groupings)])

        measures = [AnswerModel(problem, self.layout, m) for m in range(len(all_measures(problem)))]
        self.answer_models = [each for each in measures if not each.is_exact]
        self.rows = DistinctRows(self, self.outcome.lower, self.outcome.upper)
        nothing = np.zeros((len(self.people), 1))
        answers = [measure.answer for p in preferences for measure in p.measures]
        self.pattern_member, self.pattern, _ = distinct(nothing, *answers)
        self.w = np.hstack([nothing[:, :0], *(p.mean.x for p in preferences)])
        in_means = [each.group for each in self.groupings if each.preference is not None]
        self.stratum = distinct(self.pattern, self.w, *in_means)[1]

    def family(self, theta: Floats) -> Family:
        """The outcome's family at these draws."""
        kind, at = self.outcome.kind, self.layout.at
        cuts = theta.T[at["cut"]] if kind.ordered else np.zeros((1, len(theta)))
        return kind(self.outcome, cuts, theta.T[at["sigma"]].prod(axis=0))

    def regressors(self, values: Floats) -> list[Floats]:
        """Every regressor, from values of shape (preferences, ...)."""
        own = [to_regressor(p, values[at]) for at, p in enumerate(self.problem.preferences)]
        return own + [own[p] ** 2 for p in self.problem.squares]

    def predictor(self, theta: Floats, x: Floats, regressors: list[Floats]) -> Floats:
        """The rows' linear predictor, without group effects. Regressors are (..., rows, draws)."""
        coefficients = theta.T[self.layout.at["coefficient"]]
        eta = x[:, self.role[0]] @ coefficients[self.role[0]]
        for columns, regressor in zip(self.role[1:], regressors, strict=True):
            eta = eta + (x[:, columns] @ coefficients[columns]) * regressor
        return eta

    def effects_of(self, grouping: int, groups: Ints) -> Ints:
        """Where these groups' effects are among all effects, of shape (groups, terms)."""
        terms = len(self.groupings[grouping].columns)
        return self.first_effect[grouping] + terms * groups[:, None] + np.arange(terms)

    def group_design(
        self, preference: int | None, rows: Ints, x: Floats, constant: float = 1.0
    ) -> list[tuple[Floats, Ints]]:
        """For each grouping of a regression, its terms in rows `x` and their effects' places."""
        return [
            (grouping.design(x, constant), self.effects_of(g, grouping.group[rows]))
            for g, grouping in enumerate(self.groupings)
            if grouping.preference == preference
        ]

    def group_sum(self, design: list[tuple[Floats, Ints]], effects: Floats) -> Floats | float:
        """What the shared groupings of a `group_design` add to its rows."""
        shared = [(z, at) for z, at in design if at.size and at.flat[0] < self.shared_effects]
        return sum((z[..., None] * effects[at]).sum(axis=1) for z, at in shared)

    def population_mean(self, theta: Floats, preference: int, design: Floats) -> Floats:
        """Of shape (people, draws), without group effects."""
        return design @ theta.T[self.layout.of("mean_coefficient", preference)]


class DistinctRows:
    """The outcome rows that differ in their design or in `columns`, with their copies."""

    def __init__(self, joint: Joint, *columns: np.ndarray) -> None:
        person, people = joint.outcome.person, len(joint.people)
        if len(person) > people:
            groups = [each.group for each in joint.shared_groupings if each.preference is None]
            x = joint.problem.regression.x
            self.index, _, self.copies = distinct(person, x, *groups, *columns)
        else:
            self.index, self.copies = np.arange(len(person)), np.ones(len(person), np.int64)
        self.per_person = np.bincount(person[self.index], minlength=people)
        self._first = starts(self.per_person)

    def of(self, people: Ints) -> tuple[Ints, Ints, Ints]:
        """These people's rows, each row's owner among them, and its copies."""
        owner, position = expand(self.per_person[people])
        at = self._first[people][owner] + position
        return self.index[at], owner, self.copies[at]
