"""The part of Stan's data that describes the measures: see stan/data/answers.stan."""

from typing import Any

import numpy as np

from prefreg.inference.answer_model import AnswerModel
from prefreg.inference.joint import Joint
from prefreg.inference.quadrature import Rule
from prefreg.model.parameters import Piece
from prefreg.model.problem import Floats, Ints

_NO_LIST: dict[str, Any] = {
    "grid_edge": np.empty(0),
    "margin": np.empty((0, 0)),
    "answered": np.empty((0, 0)),
    "point_and_rows": np.empty(0, int),
    "margin_against": np.empty(0),
}
_PAIRS = ("point_node", "node_pair", "pair_point", "pair_bound", "pair_careful", "pair_careless")


def answer_data(joint: Joint, rule: Rule, node: Ints) -> dict[str, Any]:
    """`node` lists the rule's nodes as Stan gets them."""
    models, member = joint.answer_models, joint.pattern_member.repeat(rule.counts)[node]
    values = rule.values[:, node]
    if rule.cells is not None:  # sampled nodes are all distinct, and nothing here needs more
        values = np.tile(np.arange(len(node), dtype=float), (len(rule.careless), 1))
    tables = [_tables(each, member, values, rule.careless[each.p, node]) for each in models]

    def sizes(name: str, axis: int = 0) -> list[int]:
        return [table[name].shape[axis] for table in tables]

    def places(piece: Piece, model: AnswerModel) -> list[int]:
        own = joint.layout.of(piece, model.number)
        return [*(1 + np.searchsorted(joint.layout.at[piece], own)).tolist(), 0, 0, 0]

    counts = {
        "n_points": sizes("point_node"),
        "n_pairs": sizes("pair_point"),
        "n_margins": sizes("margin"),
        "list_rows": sizes("margin", 1),
        "n_row_sets": sizes("answered", 1),
        "n_products": sizes("margin_against"),
    }
    return {
        "M": len(models),
        "measure_preference": [each.p + 1 for each in models],
        "loading_of": [places("loading", each)[0] for each in models],
        "noise_of": [places("noise", each)[0] for each in models],
        "stated_noise": [each.stated_noise for each in models],
        "error_scale_of": [places("error_scale", each)[0] for each in models],
        "careless_of": [1 + np.array(places("careless", each)[:3]) for each in models],
        **counts,
        **{f"most_{name.partition('_')[2]}": max(own, default=0) for name, own in counts.items()},
        **{name: _stacked([table[name] for table in tables]) for name in (*_PAIRS, *_NO_LIST)},
    }


def _tables(
    model: AnswerModel, member: Ints, values: Floats, careless: np.ndarray
) -> dict[str, Any]:
    measure, (point_node, point) = model.measure, model.points(values)
    node, node_pair = model.pairs(member, point, careless)
    answer, pair_point, careless = measure.answer[member[node]], point[node], careless[node]
    lists, bound = _NO_LIST, np.zeros((2, len(node)))
    if measure.rows:
        margins, edges = model.margins(values[:, point_node]), np.empty(0)
        listed, at = answer, pair_point
        if model.is_noisy:
            answers, edges = len(measure.lower), model.grid[0]
            at, listed = np.indices((len(margins), answers)).reshape(2, -1)
            pair_point, answer = np.indices((len(point_node), answers)).reshape(2, -1)
            node_pair, careless = point * answers + measure.answer[member], answer < 0
        answered, index, against = model.list_terms(margins, listed, at)
        edges = np.pad(edges, (0, len(margins) - len(edges)))
        lists = dict(zip(_NO_LIST, (edges, margins, answered, index + 1, against), strict=True))
        bound = np.zeros((2, len(answer)))
    elif model.is_noisy:
        bound = model.bounds(answer, values[:, node])
    chances = model.if_careless(answer, careless)
    chances = np.pad(chances, ((0, 0), (0, 3 - chances.shape[1])))
    pairs = point_node + 1, node_pair + 1, pair_point + 1, bound.T, 1 - careless, chances
    return lists | dict(zip(_PAIRS, pairs, strict=True))


def _stacked(arrays: list[np.ndarray]) -> list[np.ndarray]:
    """Padded with ones, which are valid as indexes too, to the same shape."""
    shape = np.max([each.shape for each in arrays] or [(0,)], axis=0)
    widths = ([(0, more) for more in shape - each.shape] for each in arrays)
    return [
        np.pad(each, width, constant_values=1) for each, width in zip(arrays, widths, strict=True)
    ]
