"""Stata's notation for terms, such as `i.arm##c.age` and `L.bid`, in ours."""

import re
from collections import Counter
from itertools import combinations

from prefreg.errors import InputError

MOST_JOINED = 4

_PREFIX = r"(?:i|c|ib\d+|[Ll]\d*|D)\."
_NAME = r"(?:`[^`]+`|[^\W\d]\w*+(?![.(]))"
_OPERAND = rf"(?:{_PREFIX})*{_NAME}"
PREFIXED = re.compile(rf"{_PREFIX}\w+")
_TERM = re.compile(rf""""[^"]*"|'[^']*'|(?<![\w.])({_OPERAND}(?:\s*##?\s*{_OPERAND})*)""")


def from_stata(text: str) -> str:
    """The same terms without Stata's notation."""
    if listed := re.search(r"(?<![\w.])([ic])\.\(([\w ]+)\)", text):
        terms = " + ".join(_operand(f"{listed[1]}.{name}") for name in listed[2].split())
        raise InputError(f"write {listed[0]} as ({terms}), with * for ## and : for #.")
    return _TERM.sub(lambda found: _term(found[1]) if found[1] else found[0], text)


def _term(written: str) -> str:
    operands = re.findall(_OPERAND, written)
    if len(operands) == 1:
        return _operand(written)
    joins = set(re.findall(r"#+", re.sub(_OPERAND, " ", written)))
    if len(operands) > MOST_JOINED or len(joins) > 1:
        raise InputError(f"write {written[:80]} with * for ## and : for #.")
    for bare in (each for each in operands if not re.match(r"(?:i|c|ib\d+)\.", each)):
        raise InputError(
            f"in {written}, write i.{bare} for categories or c.{bare} for a number. Here, a*b is "
            "Stata's c.a##c.b, and C(a):C(b) its a#b."
        )
    sizes = range(1, len(operands) + 1) if joins == {"##"} else [len(operands)]
    products = (_product(chosen) for size in sizes for chosen in combinations(operands, size))
    return f"({' + '.join(dict.fromkeys(products))})"


def _product(operands: tuple[str, ...]) -> str:
    powers = Counter(map(_operand, operands))
    return ":".join(
        each if power == 1 or each.startswith("C(") else f"I({each}**{power})"
        for each, power in powers.items()
    )


def _operand(written: str) -> str:
    if not re.match(_PREFIX, written):
        return written
    prefix, _, rest = written.partition(".")
    name, number = _operand(rest), prefix.lstrip("icbLl")
    if prefix[0] == "i":
        return f"C({name}, Treatment({number}))" if number else f"C({name})"
    if prefix == "D":
        return f"I({name} - lag({name}))"
    if prefix == "c":
        return name
    return f"lag({name}, {number})" if number not in ("", "1") else f"lag({name})"
