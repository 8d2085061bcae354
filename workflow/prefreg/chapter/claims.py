"""The conclusions that the chapter draws from its tables, each with a test on a table's rows."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from prefreg.chapter.layouts import PREFERENCE_EFFECTS
from prefreg.chapter.versions import clear_of_zero, with_minus

Finding = tuple[bool, str]  # whether the claim holds, and the evidence
# The chapter says "about" and "small". These are our readings, and the report gives them as such.
_GAP, _ABOUT = 0.45, 0.05
_SMALL = 0.10


@dataclass(frozen=True)
class Claim:
    example: str
    text: str
    rule: str  # the test, in words
    test: Callable[[pd.DataFrame], Finding]
    preferences: tuple[str, ...]  # those on whose measurement it leans
    untouched: str = ""  # why no correction could change it
    doubt: str = ""  # what a doubtful reading is known to do, before it is fitted


def _effect(rows: pd.DataFrame, label: str, decimals: int) -> str:
    mean, lower, upper = (with_minus(rows[c][label], decimals) for c in ("mean", "q2.5", "q97.5"))
    return f"the effect is {mean} (95% interval {lower} to {upper})"


def _gender_gap(rows: pd.DataFrame) -> Finding:
    label = "MFX_X[1]"
    holds = rows["q97.5"][label] < 0 and abs(rows["mean"][label] + _GAP) <= _ABOUT
    return bool(holds), _effect(rows, label, 2)


def _all_small(rows: pd.DataFrame) -> Finding:
    label = rows["mean"].abs().idxmax()
    largest = rows["mean"][label]
    return bool(abs(largest) < _SMALL), f"the largest is {with_minus(largest, 3)}, for {label}"


def _no_clear_sign(rows: pd.DataFrame) -> Finding:
    if clear := list(rows.index[clear_of_zero(rows)]):
        return False, f"the 95% interval excludes zero for {', '.join(clear)}"
    return True, f"all {len(rows)} of the 95% intervals include zero"


def _probably_positive(rows: pd.DataFrame) -> Finding:
    chances = rows["p_positive"][list(PREFERENCE_EFFECTS)]
    each = " and ".join(f"{chance:.3f} for {name}" for name, chance in chances.items())
    return bool((chances > 0.5).all()), f"the probability of a positive effect is {each}"


def _less_trusting(rows: pd.DataFrame) -> Finding:
    return bool(rows["q97.5"]["r"] < 0), _effect(rows, "r", 4)


CLAIMS = (
    Claim(
        "competition",
        "At equal risk aversion, women are about 45 percentage points less likely to compete",
        f"the 95% interval is below zero, and the mean within {_ABOUT} of −{_GAP}",
        _gender_gap,
        ("r",),
    ),
    Claim(
        "cooperation",
        "Every trait's effect on cooperation is small",
        f"no mean effect, for one unit of the trait, is as large as {_SMALL:.2f}",
        _all_small,
        ("r", "delta"),
    ),
    Claim(
        "cooperation",
        "No trait's effect on cooperation has a clear sign",
        "every 95% interval includes zero",
        _no_clear_sign,
        ("r", "delta"),
    ),
    Claim(
        "cooperation",
        "Risk aversion and the discount rate probably raise cooperation",
        "each effect is positive with a probability above one half",
        _probably_positive,
        ("r", "delta"),
        doubt="Expect 8 to flip the sign for risk aversion.",
    ),
    Claim(
        "trust_binary",
        "The more risk-averse are less likely to trust",
        "the 95% interval is below zero",
        _less_trusting,
        ("r",),
        untouched="erratum 5 changes only the row Male",
    ),
)
