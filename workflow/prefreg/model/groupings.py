"""The group effects of one regression: those that its formula states, and each person's own."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from prefreg.data.groups import PERSON, Groups
from prefreg.data.ids import varies
from prefreg.data.sample import Sample
from prefreg.errors import InputError
from prefreg.expressions.formula import GroupTerm, Term, Terms
from prefreg.model.matrix import Design
from prefreg.model.priors import LKJ_SHAPE, SD_WIDTH, PriorBook
from prefreg.model.problem import Grouping, Ints, Prior

# People are many, so the data overrule this; but a short binary panel would follow a wider prior.
PERSONAL_SLOPE_WIDTH = 1.0
CONSTANT = -1  # in place of a design's column


class _Block(NamedTuple):
    """Effects that are correlated with each other."""

    columns: list[int]
    centred: bool = False


@dataclass(frozen=True)
class Equation:
    """A regression that may have group effects: the outcome's, or a population's mean."""

    terms: Terms
    design: Design
    unit: float  # the spread of what it explains
    preference: int | None = None
    prefix: str = ""  # of its groupings' names


def build_groupings(
    equation: Equation, sample: Sample, book: PriorBook, own_effects: bool
) -> list[Grouping]:
    """With `own_effects`, people with several rows get default ones unless it states theirs."""
    rows = np.arange(len(sample.person))
    if equation.preference is not None:
        rows = np.unique(sample.person, return_index=True)[1]
    stated: list[tuple[Groups, list[_Block]]] = []
    for term in equation.terms.groups:
        groups = _groups_of(term, equation, sample, rows)
        if not any(np.array_equal(groups.codes, each.codes) for each, _ in stated):
            stated.append((groups, []))
        blocks = next(its for each, its in stated if np.array_equal(groups.codes, each.codes))
        blocks += _blocks(term, equation, groups, blocks)
    people = Groups(PERSON, sample.individual.to_numpy()[rows])
    is_panel = len(rows) > people.codes.max() + 1
    if own_effects and is_panel and not any(groups.name == PERSON for groups, _ in stated):
        slopes = _personal_slopes(equation.design, people.codes)
        stated.append((people, [_Block([CONSTANT]), *(_Block([j], centred=True) for j in slopes)]))
    return [_grouping(groups, blocks, equation, book) for groups, blocks in stated]


def _groups_of(term: GroupTerm, equation: Equation, sample: Sample, rows: Ints) -> Groups:
    groups, place = sample.groups[term.by], equation.design.place
    written = ":".join(term.by)
    in_mean = equation.preference is not None
    if in_mean and varies(pd.Series(groups.codes), sample.person.to_numpy()).any():
        raise InputError(f"{place}: {written} is not constant within each person.")
    codes = pd.factorize(groups.codes[rows])[0]
    if codes.max() == 0:
        raise InputError(f"{place}: every row is in the same group of {written}. Leave it out.")
    if codes.max() + 1 == len(codes):
        member = "person" if in_mean and groups.name != PERSON else "row"
        raise InputError(
            f"{place}: each group of {written} has one {member}, so its effect cannot be told "
            "apart from the error. Leave it out."
        )
    return groups._replace(codes=codes)


def _blocks(
    term: GroupTerm, equation: Equation, groups: Groups, earlier: list[_Block]
) -> list[_Block]:
    design = equation.design
    columns = [CONSTANT] * term.terms.constant
    for slope in term.terms.terms:
        columns += _columns_of(slope, term, design)
    for column in (j for block in earlier for j in block.columns if j in columns):
        name = "the intercept" if column == CONSTANT else design.names[column]
        raise InputError(
            f"{design.place}: {name} varies twice over the same groups, those of {groups.name}. "
            "Keep one of the two; a slope alone is written (0 + x | group)."
        )
    return [_Block(columns)] if term.correlated else [_Block([column]) for column in columns]


def _columns_of(slope: Term, term: GroupTerm, design: Design) -> list[int]:
    written = ":".join(factor.label for factor in slope)
    columns = [j for j, each in enumerate(design.term_of) if set(each) == set(slope)]
    if not columns:
        raise InputError(
            f"{design.place}: groups' slopes vary around a common one. Add `+ {written}` outside "
            "the brackets too."
        )
    if not all(factor in design.factors for factor in slope):
        raise InputError(f"{design.place}: {written} has a preference, so its slope cannot vary.")
    is_coded = any(factor in design.levels for factor in slope)
    against_first = all("[T." in design.names[j] for j in columns)
    if is_coded and len(slope) == 1 and against_first != term.terms.constant:
        raise InputError(
            f"{design.place}: the categories of {written} must be coded alike inside and outside "
            f"the brackets. Keep the constant in both, as in (1 + {written} || group)."
        )
    return columns


def _personal_slopes(design: Design, person: Ints) -> list[int]:
    """The columns of the numeric and two-valued terms that vary within people."""
    found: dict[frozenset, list[int]] = {}
    for term in dict.fromkeys(design.term_of):
        if any(f not in design.factors or len(design.levels.get(f, ())) > 2 for f in term):
            continue
        columns = [j for j, each in enumerate(design.term_of) if each == term]
        columns = [j for j in columns if _shows_slopes(design.x[:, j], person)]
        if len(term) == 1 and term[0] in design.levels:
            columns = columns[-1:]
        # To one person, `price:female` is `price`.
        within = frozenset(
            factor
            for factor in term
            if any(varies(design.data[name], person).any() for name in factor.columns)
        )
        found.setdefault(within, columns)
    return [column for columns in found.values() for column in columns]


def _shows_slopes(x: np.ndarray, person: Ints) -> bool:
    """If all have two rows the same step apart, their slopes are just their errors."""
    by_person = pd.Series(x).groupby(person)
    steps = (by_person.max() - by_person.min())[by_person.size() > 1].to_numpy()
    is_one_step = by_person.size().max() == 2 and np.allclose(steps, steps[0], atol=0)
    return bool(steps.max() > 1e-9 * x.std()) and not is_one_step


def _grouping(
    groups: Groups, blocks: list[_Block], equation: Equation, book: PriorBook
) -> Grouping:
    x, name = equation.design.x, equation.prefix + groups.name
    columns = [column for block in blocks for column in block.columns]

    def sd_prior(column: int) -> Prior:
        if column == CONSTANT:
            return book.prior(Prior(scale=SD_WIDTH * equation.unit), f"sd({name})")
        width = PERSONAL_SLOPE_WIDTH if groups.name == PERSON else SD_WIDTH
        default = Prior(scale=width * equation.unit / (x[:, column].std() or 1))
        return book.prior(default, f"sd({name}):{equation.design.names[column]}")

    correlated = len(columns) > len(blocks)
    return Grouping(
        name=name,
        group=groups.codes,
        preference=equation.preference,
        is_person=groups.name == PERSON and equation.preference is None,
        columns=columns,
        # Independence holds at one origin only, and the mean is the same under any coding.
        origins=[x[:, j].mean() if b.centred else 0.0 for b in blocks for j in b.columns],
        blocks=[number for number, block in enumerate(blocks) for _ in block.columns],
        sd_priors=list(map(sd_prior, columns)),
        lkj_shape=book.lkj_shape(f"cor({name})") if correlated else LKJ_SHAPE,
    )
