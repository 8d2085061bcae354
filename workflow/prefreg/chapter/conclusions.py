"""The conclusions that the chapter draws, and whether they hold in a fit."""

from collections.abc import Callable
from dataclasses import dataclass

import pandas as pd

from prefreg.chapter.errata import cite
from prefreg.chapter.layouts import LAYOUT_OF, MEANINGS, PREFERENCE_EFFECTS, arrange
from prefreg.reporting.fitted import Fit
from prefreg.reporting.forest_lines import ForestLine
from prefreg.reporting.table import format_number

Finding = tuple[bool, str]  # whether the conclusion holds, and the evidence
_SMALL_SHIFT = 0.2
_FATES: dict[tuple[bool, ...], str] = {  # by whether it holds as published, and once corrected
    (True, True): "survives",
    (True, False): "does not survive",
    (False, True): "holds only once corrected",
    (False, False): "holds in neither version",
}


@dataclass(frozen=True)
class Conclusion:
    """A claim, and its test on the rows of the example's table."""

    example: str
    claim: str
    test: Callable[[pd.DataFrame], Finding]


def _number(value: float) -> str:
    """With a minus sign, since a line may break after a hyphen."""
    return format_number(value).replace("-", "−")


def _explained(label: str) -> str:
    return f"{label} ({MEANINGS[label]})" if label in MEANINGS else label


def _negative(label: str) -> Callable[[pd.DataFrame], Finding]:
    def test(rows: pd.DataFrame) -> Finding:
        mean, lower, upper = rows.loc[label, ["mean", "q2.5", "q97.5"]].map(_number)
        return rows["q97.5"][label] < 0, f"the effect is {mean} (95%: {lower} to {upper})"

    return test


def _clear_of_zero(rows: pd.DataFrame) -> pd.Series:
    return (rows["q2.5"] > 0) | (rows["q97.5"] < 0)


def _no_clear_sign(rows: pd.DataFrame) -> Finding:
    if clear := list(rows.index[_clear_of_zero(rows)]):
        return False, f"the 95% interval excludes zero for {', '.join(clear)}"
    return True, f"all {len(rows)} of the 95% intervals include zero"


def _probably_positive(rows: pd.DataFrame) -> Finding:
    chances = rows["p_positive"][list(PREFERENCE_EFFECTS)]
    each = " and ".join(f"{chance:.2f} for {name}" for name, chance in chances.items())
    return bool((chances > 0.5).all()), f"the probability of a positive effect is {each}"


CONCLUSIONS = (
    Conclusion(
        "competition",
        "At equal risk aversion, women enter the tournament less often than men",
        _negative("MFX_X[1]"),
    ),
    Conclusion("cooperation", "No trait has a clear effect on cooperation", _no_clear_sign),
    Conclusion(
        "cooperation",
        "Risk aversion and the discount rate more probably raise cooperation than lower it",
        _probably_positive,
    ),
    Conclusion("trust_binary", "The more risk-averse are less likely to trust", _negative("r")),
)


def _rows(fit: Fit, example: str) -> pd.DataFrame:
    return arrange(fit.estimates, LAYOUT_OF[example].rows).set_index("term")


def judge(conclusion: Conclusion, published: Fit, corrected: Fit) -> tuple[str, str]:
    """A few words on the conclusion's fate, and the evidence."""
    holds, evidence = [], []
    for version, fit in (("As published", published), ("Corrected", corrected)):
        if fit.record.failure:
            evidence.append(f"{version}, the fit failed.")
        else:
            result, numbers = conclusion.test(_rows(fit, conclusion.example))
            holds.append(bool(result))
            evidence.append(f"{version}, {numbers}.")
    return _FATES.get(tuple(holds), "was not checked"), " ".join(evidence)


def what_changes(example: str, published: Fit, corrected: Fit) -> str:
    """The largest move between the two versions, and the intervals that change sides of zero."""
    before, after = _rows(published, example), _rows(corrected, example)
    before = before.loc[after.index]
    shift = ((after["mean"] - before["mean"]) / before["sd"]).abs()
    most = shift.idxmax()
    changed = list(after.index[_clear_of_zero(before) != _clear_of_zero(after)])
    move = f"no row's mean moves by more than {_SMALL_SHIFT} of its published SD"
    if shift[most] > _SMALL_SHIFT:
        move = (
            f"the row that moves most is {_explained(most)}: "
            f"from {_number(before['mean'][most])} to {_number(after['mean'][most])}, "
            f"or {shift[most]:.1f} of its published SDs"
        )
    signs = "No 95% interval gains or loses zero."
    if changed:
        signs = f"The 95% interval includes zero in only one version for {', '.join(changed)}."
    return f"Without {cite(LAYOUT_OF[example].errata)}, {move}. {signs}"


def both_versions(example: str, published: Fit, corrected: Fit) -> list[ForestLine]:
    """The table's rows under each version, for a forest plot."""
    return [
        ForestLine(_explained(str(label)), version, row["mean"], row["q2.5"], row["q97.5"])
        for version, fit in (("Published", published), ("Corrected", corrected))
        for label, row in _rows(fit, example).iterrows()
    ]
