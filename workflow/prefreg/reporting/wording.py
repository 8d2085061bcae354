"""Variables and reported quantities in a reader's words."""

import re
from collections.abc import Mapping

from prefreg.data.groups import PERSON
from prefreg.expressions.cells import is_number
from prefreg.expressions.syntax import TOKEN
from prefreg.model.estimand import ONE_SD, Estimand
from prefreg.reporting.records import SampleRecord

_GAPS = {
    "whole": "the whole gap",
    "explained": "the gap explained by preferences",
    "share": "the share explained",
}
_NAMED = {"sigma": "Residual SD", "df": "Degrees of freedom"}
_OF = {
    "sd": "SD of {}",
    "cor": "Correlation of {}",
    "mistakes": "Rate of mistakes in {}",
    "careless": "Careless share in {}",
}
_BRACKETS = r"\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)"
_PARAMETER = re.compile(rf"(?P<function>\w+)(?P<of>{_BRACKETS})(?::(?P<term>.*))?", re.DOTALL)


def same_name(name: str) -> str:
    """As a user may type it: in any case and spacing, and with or without C() and I()."""
    name = re.sub(r"[\s`]", "", name.replace("^", "**"))
    return re.sub(rf"\b[CI]({_BRACKETS})", lambda call: call[1][1:-1], name).casefold()


class Wording:
    """The study's `labels` come first, then the data file's, and then the names themselves."""

    def __init__(self, labels: Mapping[str, str], sample: SampleRecord) -> None:
        self._sample = sample
        self._stated = {same_name(name): label for name, label in labels.items()}
        columns = "|".join(map(re.escape, sorted(sample.labels, key=len, reverse=True)))
        self._factor = re.compile(
            rf"((?:{columns or '(?!)'})(?=[:\[]|$)|(?:{_BRACKETS}|[^:\[])+)"
            r"(?:\[(?:T\.)?(.*?)\])?(?::|$)",
            re.DOTALL,
        )

    def stated(self, name: str) -> str | None:
        return self._stated.get(same_name(name))

    def variable(self, name: str) -> str:
        """A column, a preference, or an expression of them such as log(income)."""
        if found := self.stated(name) or self._sample.labels.get(name):
            return found
        if call := re.fullmatch(rf"[CI]({_BRACKETS})", name):
            return self.variable(call[1][1:-1])
        if power := re.fullmatch(r"(.*) \*\* 2", name):
            return f"{self.variable(power[1])}, squared"
        if lag := re.fullmatch(r"lag\(([^,]*)\)", name):
            return f"{self.variable(lag[1])}, lagged"
        return TOKEN.sub(lambda t: self.stated(t[0]) or self._sample.labels.get(t[0], t[0]), name)

    def value(self, variable: str, value: str) -> str:
        """One value or category of a variable."""
        column = re.sub(r"^C\((.*)\)$", r"\1", variable)
        labels = self._sample.value_labels.get(column, {})
        label = labels.get(value, value)
        for each in [value, label, *(code for code in labels if labels[code] == value)]:
            if found := self.stated(f"{column}={each}") or self.stated(f"{column}[T.{each}]"):
                return found
        return f"{self.variable(variable)}{' = ' if is_number(label) else ': '}{label}"

    def factors(self, term: str) -> list[tuple[str, str]]:
        """A term's variables, each with its level or with nothing."""
        return self._factor.findall(term) or [(term, "")]

    def term(self, term: str) -> str:
        """A coefficient."""
        if found := self.stated(term) or (term == "Intercept" and "Constant"):
            return found
        return " × ".join(
            self.value(variable, level) if level else self.variable(variable)
            for variable, level in self.factors(term)
        )

    def effect(self, estimand: Estimand) -> str:
        if found := self.stated(estimand.name):
            return found
        if estimand.gap:
            return f"{self.variable(estimand.variable)}: {_GAPS[estimand.gap]}"
        level, change = estimand.level, estimand.change
        parts = [
            self.value(estimand.variable, level) if level else self.variable(estimand.variable)
        ]
        if change:
            parts.append("one SD more" if change == ONE_SD else f"from {change}")
        if estimand.by:
            groups = (group for group in (estimand.group, estimand.versus) if group is not None)
            parts.append(" − ".join(self.value(estimand.by, group) for group in groups))
        if estimand.category is not None:
            parts.append(f"on category {estimand.category}")
        return ", ".join(parts)

    def parameter(self, name: str) -> str:
        if found := self.stated(name) or _NAMED.get(name):
            return found
        if cut := re.fullmatch(r"cut\[(\d+)\]", name):
            return f"Cut-point {cut[1]}"
        function, owner, term = parameter_parts(name)
        if not function:
            return name
        preference, bar, grouping = owner.partition("|")
        if bar or owner == PERSON or owner in self._sample.groups:
            subject = f"{self.variable(grouping or owner)} {'slopes' if term else 'effects'}"
            subject += f" on {self.variable(preference)}" if bar else ""
        else:
            subject = (" and " if function == "cor" else ", ").join(
                map(self.variable, owner.split(","))
            )
        words = _OF.get(function, function.replace("_", " ").capitalize() + " of {}")
        terms = filter(None, term.split(",") if function == "cor" else [term])
        return ": ".join(filter(None, [words.format(subject), " and ".join(map(self.term, terms))]))


def parameter_parts(name: str) -> tuple[str, str, str]:
    """`mean`, `r` and `female` in `mean(r):female`; nothing in `sigma`."""
    parts = _PARAMETER.fullmatch(name)
    return (parts["function"], parts["of"][1:-1], parts["term"] or "") if parts else ("", "", "")
