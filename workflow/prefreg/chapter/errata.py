"""The departures of docs/errata.md in a line each, for readers who have only the report."""

ERRATA = {
    1: "A cut-off is solved for in the risk list's tenth row, which has none; the solver's "
    "stopping point divides nine safe choices from ten.",
    2: "The probit uses an approximation to the normal distribution function.",
    3: "The priors meant for r and for log δ both fall on both, which centres r near −2.",
    4: "log δ's density lacks its Jacobian, which pushes the most impatient toward a cap.",
    5: "The effect of being male compares people as observed with everyone male, which reverses "
    "its sign and about halves it.",
    6: "A constant stands beside free cut-points, so its row repeats its prior.",
    7: "A covariate with any text cell in the workbook reaches Stan as ranks, so that a dummy's "
    "effect is taken outside the data.",
}


def cite(numbers: tuple[int, ...]) -> str:
    """Such as "erratum 5" or "errata 1, 3 and 4"."""
    *others, last = map(str, numbers)
    return f"errata {', '.join(others)} and {last}" if others else f"erratum {last}"
