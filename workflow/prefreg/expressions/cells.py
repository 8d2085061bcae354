"""What one cell means: missing, a number or text."""

import re
import unicodedata

MISSING = frozenset(
    {"", ".", "na", "n/a", "nan", "null", "<na>"}
    | {"#n/a", "#null!", "#div/0!", "#value!", "#ref!", "#num!", "#name?"}
    | {f".{letter}" for letter in "abcdefghijklmnopqrstuvwxyz"}  # Stata's kinds of missing
)
SWAP_MARKS = str.maketrans(".,", ",.")

_INVISIBLE = dict.fromkeys(map(ord, "\0\ufeff\u200b\u200e\u200f"))
_QUOTES = str.maketrans("‘’“”", "''\"\"")
_WORDS = {"true": 1.0, "false": 0.0} | {
    sign + word: float(sign + word) for sign in ("", "+", "-") for word in ("inf", "infinity")
}
_PLAIN = re.compile(r"-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?", re.ASCII)
_SIGNS = {"eur": "€", "usd": "$", "gbp": "£"}
_CURRENCY = r"[$€£¥]|eur|usd|gbp|chf|ecu"
_NUMBER = re.compile(
    rf"(?P<sign>[+-]?)(?P<before>{_CURRENCY})? ?(?P<whole>[1-9]\d{{0,2}}(?:[, '’]\d{{3}})+|\d*)"
    rf"(?:\.(?P<part>\d*))?(?P<power>e[+-]?\d{{1,3}})? ?(?P<after>%|{_CURRENCY})?",
    re.ASCII,
)


def tidy(text: str) -> str:
    """Text without outer spaces or invisible marks, and with accents stored one way."""
    if text.isascii() and "\0" not in text:
        return text.strip()
    return unicodedata.normalize("NFC", text.translate(_INVISIBLE)).strip()


def loose(text: str) -> str:
    """The same for "Female", "FEMALE" and "female.", and for either kind of quotes."""
    words = unicodedata.normalize("NFKC", text).casefold().translate(_QUOTES).split()
    return " ".join(words).removesuffix(".")


def quantity(text: str) -> tuple[float, str] | None:
    """The number that `text` spells with a decimal point, and its percent sign or currency."""
    if _PLAIN.fullmatch(text):
        return float(text), ""
    text = unicodedata.normalize("NFKC", text).lower().replace("−", "-")
    if text in _WORDS:
        return _WORDS[text], ""
    found = _NUMBER.fullmatch(text)
    if not found or not (found["whole"] or found["part"]):
        return None
    whole = "".join(filter(str.isdigit, found["whole"]))
    number = float(f"{found['sign']}{whole}.{found['part'] or 0}{found['power'] or ''}")
    unit = found["after"] or found["before"] or ""
    unit = _SIGNS.get(unit, unit)
    return number / 100 if unit == "%" else number, unit


def to_number(text: str, decimal: str = ".") -> float | None:
    """The number that `text` spells with this decimal mark, or None."""
    found = quantity(text if decimal == "." else text.translate(SWAP_MARKS))
    return found[0] if found else None


def is_number(text: str) -> bool:
    """Whether `text` spells a number with either decimal mark."""
    return any(to_number(text, mark) is not None for mark in ".,")


def as_text(value: object) -> str:
    """A cell as it would be typed: 3, not 3.0."""
    return str(value + 0).removesuffix(".0") if isinstance(value, float) else str(value)


def rounded(number: float) -> float:
    """0.3 for 0.1 + 0.2. A whole number may be a long code, and keeps its digits."""
    return number if number % 1 == 0 else float(f"{number:.12g}")
