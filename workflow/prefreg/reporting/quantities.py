"""The quantities that tables and plots show: in words, sorted into panels, chosen and ordered."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from prefreg.expressions.syntax import TOKEN
from prefreg.inference.posterior import Array
from prefreg.model.estimand import Estimand
from prefreg.reporting.fitted import Fit
from prefreg.reporting.study_tables import is_ratio
from prefreg.reporting.wording import Wording, parameter_parts, same_name
from prefreg.study.presentation import Panel, TableKeys


@dataclass(frozen=True)
class Quantity:
    """One study's estimate of something."""

    panel: Panel
    name: str
    label: str
    factors: Sequence[frozenset[str]]  # for each of its variables, the names that choose it
    estimate: float  # the posterior mean, or a ratio's median
    sd: float  # NaN for a ratio
    lower: float
    upper: float
    term: str = ""  # of a coefficient, which shares its row whatever the outcome
    last: bool = False  # in its panel: a constant, or the groups in a population
    repeats: bool = False  # it says no more than a coefficient does
    on_request: bool = False  # it is shown only if `rows` names it
    is_overall: bool = False  # an effect over all the rows, and no part of a gap

    def involves(self, names: Iterable[str]) -> bool:
        wanted = set(map(same_name, names))
        return same_name(self.name) in wanted or any(wanted & each for each in self.factors)


type Row = list[Quantity | None]  # by study


def shared_keys(fits: Sequence[Fit], **changes: Any) -> TableKeys:
    """Each key of `table` as the first study to state it does."""
    stated: dict[str, Any] = {}
    for fit in reversed(fits):
        given = fit.study.study.get("table", {})
        stated |= {key: value for key, value in given.items() if value or value == 0}
    return TableKeys.model_validate(stated | changes)


def wordings(fits: Sequence[Fit]) -> list[Wording]:
    """A label that one study gives serves those that give none."""
    own = [{**fit.words, **fit.study.study.get("labels", {})} for fit in fits]
    shared = {name: label for labels in reversed(own) for name, label in labels.items()}
    return [Wording(shared | labels, fit.sample) for fit, labels in zip(fits, own, strict=True)]


def quantities_of(fit: Fit, wording: Wording) -> list[Quantity]:
    """All but the effects on an ordered outcome's single categories."""
    estimates = fit.estimates[fit.estimates["category"].isna()]
    ratio = is_ratio(estimates)
    estimates = estimates.assign(
        mean=estimates["mean"].mask(ratio, estimates["q50"]), sd=estimates["sd"].mask(ratio)
    )
    return [_quantity(fit, wording, row) for row in estimates.to_dict("records")]


def rows_of(studies: Sequence[Sequence[Quantity]], panel: Panel, keys: TableKeys) -> list[Row]:
    """A panel's rows. Studies that call one name by different labels do not share its row."""
    found: dict[tuple[str, str], Row] = {}
    order: list[tuple[str, str]] = []
    folded = [name for names in keys.fold.values() for name in names]
    named = set(map(same_name, keys.rows))
    for column, quantities in enumerate(studies):
        following = len(order)
        for each in reversed([q for q in quantities if q.panel == panel]):
            if each.involves(folded) or (each.on_request and same_name(each.name) not in named):
                continue
            if (key := (same_name(each.term or each.name), each.label)) not in found:
                found[key] = [None] * len(studies)
                order.insert(following, key)  # before the row that it precedes in its own study
            found[key][column], following = each, order.index(key)
    rows = [found[key] for key in order]
    subjects = [first_of(row).factors[:1] for row in rows]
    if panel in ("effects", "population"):  # all that is said of one variable stays together
        rows.sort(key=lambda row: subjects.index(first_of(row).factors[:1]))
    if panel == "coefficients":
        rows.sort(key=lambda row: len(first_of(row).factors) > 1)
    rows.sort(key=lambda row: first_of(row).last)
    if not keys.rows or panel == "contrasts":
        return rows
    places = [(_place(first_of(row), keys.rows), at) for at, row in enumerate(rows)]
    return [rows[at] for place, at in sorted(places) if place >= 0]


def first_of(row: Row) -> Quantity:
    return next(each for each in row if each)


def _place(quantity: Quantity, chosen: Sequence[str]) -> int:
    """Where it is named, or else where the last of its variables is; -1 if one of them is not."""
    names = [same_name(name) for name in chosen]
    if same_name(quantity.name) in names:
        return names.index(same_name(quantity.name))
    places = [
        next((at for at, name in enumerate(names) if name in factor), -1)
        for factor in quantity.factors
    ]
    return max(places) if places and min(places) >= 0 else -1


def _names(variable: str) -> frozenset[str]:
    inside = (token["name"] or token["quoted"] for token in TOKEN.finditer(variable))
    return frozenset(map(same_name, [variable, *filter(None, inside)]))


def explained_scale(fit: Fit) -> str:
    """Where a preference is the outcome, what its coefficients are on: `r` or `log(delta)`."""
    if fit.study.family:
        return ""
    means = (parameter_parts(name)[1] for name in fit.posterior.parameters if name[:5] == "mean(")
    return next((owner for owner in means if _owners(fit, owner) & _names(fit.outcome)), "")


def _owners(fit: Fit, text: str) -> frozenset[str]:
    return _names(text) & set(map(same_name, fit.study.study.get("preferences", {})))


def _quantity(fit: Fit, wording: Wording, row: dict[Any, Any]) -> Quantity:
    name, kind = row["term"], row["kind"]
    numbers = row["mean"], row["sd"], row["q2.5"], row["q97.5"]
    plain = Quantity("contrasts", name, wording.stated(name) or name, [], *numbers)
    if kind == "effect":
        estimand = fit.posterior.estimands[name]
        return replace(
            plain,
            panel="effects",
            label=wording.effect(estimand),
            factors=[_names(estimand.variable)],
            is_overall=not (estimand.by or estimand.gap),
            on_request=not _is_of_interest(fit, wording, estimand),
            repeats=_repeats(fit, estimand),
        )
    if kind == "coefficient":
        return _as_coefficient(plain, wording, name)
    return _as_parameter(plain, fit, wording) if kind == "parameter" else plain


def _factors(wording: Wording, term: str) -> list[frozenset[str]]:
    return [_names(variable) for variable, _ in wording.factors(term)] if term else []


def _as_coefficient(plain: Quantity, wording: Wording, term: str) -> Quantity:
    last = term == "Intercept"
    factors = [frozenset({"constant"})] if last else _factors(wording, term)
    label = wording.stated(plain.name) or wording.term(term)
    return replace(plain, panel="coefficients", label=label, factors=factors, term=term, last=last)


def _as_parameter(plain: Quantity, fit: Fit, wording: Wording) -> Quantity:
    name, parameters = plain.name, fit.posterior.parameters
    function, owner, term = parameter_parts(name)
    explained = owner.partition("|")[0] == explained_scale(fit) != ""
    if explained and function == "mean":
        row = _as_coefficient(plain, wording, term or "Intercept")
        # On log(1 - r) its sign is the opposite of the effect's, so a footnote is not enough.
        scale = "" if owner == fit.outcome else f", on {wording.variable(owner)}"
        return replace(row, label=wording.stated(name) or row.label + scale)
    label, owners = wording.parameter(name), _owners(fit, owner)
    if (explained and function == "sd") or not (owners or name == "df"):
        factors = [_names(owner or name), *_factors(wording, term)]
        return replace(plain, panel="other", label=label, factors=factors)
    if function == "mean" and not term:
        label = wording.stated(name) or f"{label}: constant"
    as_mean = parameters.get(f"mean({owner}):{term}") if function == "median" else None
    return replace(
        plain,
        panel="population",
        label=label,
        factors=[owners or _names(name), *_factors(wording, term)],
        last="|" in owner,
        repeats=_same(parameters[name], as_mean),
    )


def _is_of_interest(fit: Fit, wording: Wording, estimand: Estimand) -> bool:
    """Within groups, only a preference's effect is, or that of a variable they interact with."""
    if not estimand.by or _owners(fit, estimand.variable):
        return True
    terms = fit.posterior.coefficients or [parameter_parts(x)[2] for x in fit.posterior.parameters]
    wanted = {same_name(estimand.variable), same_name(estimand.by)}
    return any(wanted <= set().union(*_factors(wording, term)) for term in terms)


def _repeats(fit: Fit, estimand: Estimand) -> bool:
    """In a linear model, the effects of a variable that has one term are all its coefficient."""
    posterior, overall = fit.posterior, estimand.replace(by=None, group=None, versus=None)
    as_mean = posterior.parameters.get(f"mean({explained_scale(fit)}):{overall.label}")
    return _same(
        posterior.effects[overall.name], posterior.coefficients.get(overall.label, as_mean)
    )


def _same(draws: Array, other: Array | None) -> bool:
    return other is not None and np.allclose(draws, other, rtol=1e-5, atol=1e-6 * other.std())
