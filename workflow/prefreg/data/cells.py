"""What one cell means: missing, a number or text."""

import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

MISSING = frozenset(
    {"", ".", "na", "n/a", "nan", "null", "<na>"}
    | {"#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}  # Stata's kinds of missing
)
EXACT_DIGITS = 15  # what float64 holds

_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f"))
_WORDS = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}
_NUMBER = {
    mark: re.compile(
        rf"(?P<sign>[+-]?)[$€£¥]? ?(?P<whole>[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|\d*)"
        rf"(?:[{mark}](?P<part>\d*))?(?P<power>e[+-]?\d{{1,3}})? ?(?P<unit>[%$€£¥]?)",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_CODE = re.compile(rf"0\d+|\d{{{EXACT_DIGITS + 1},}}")


def tidy(text: str) -> str:
    """Text without outer spaces or invisible marks, and with accents stored one way."""
    if text.isascii() and "\0" not in text:
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def spelling_key(text: str) -> str:
    """The same for "Female", "FEMALE" and "female."."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split()).removesuffix(".")


def to_number(text: str, decimal: str = ".") -> float | None:
    """The number that `text` spells with this decimal mark, or None."""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    if text in _WORDS:
        return _WORDS[text]
    found = _NUMBER[decimal].fullmatch(text)
    if not found or not (found["whole"] or found["part"]):
        return None
    whole = "".join(filter(str.isdigit, found["whole"]))
    number = float(f"{found['sign']}{whole}.{found['part'] or 0}{found['power'] or ''}")
    return number / 100 if found["unit"] == "%" else number


def is_code(text: str) -> bool:
    """Whether these digits would lose something as a number: 007, or a very long id."""
    return _CODE.fullmatch(text) is not None


def as_text(value: object) -> str:
    """A cell as it would be typed: 3, not 3.0."""
    return str(value).removesuffix(".0") if isinstance(value, float) else str(value)


@dataclass(frozen=True)
class Missing:
    """The texts, in lower case, and the numbers that stand for no value."""

    texts: frozenset[str]
    numbers: tuple[float, ...]

    @classmethod
    def including(cls, extra: Iterable[object]) -> "Missing":
        """The usual marks and the user's own."""
        texts = {tidy(as_text(value)).casefold() for value in extra}
        numbers = tuple(number for text in texts if (number := to_number(text)) is not None)
        return cls(MISSING | texts, numbers)
