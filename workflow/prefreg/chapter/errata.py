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
DOUBTS = {
    8: "Table 9.2 takes N_risky for the number of safe choices; its name suggests risky.",
    9: "Table 9.1 takes Task H for the number of safe choices; the text says switching row.",
    10: "Table 9.2 centres the prior of δ on a weekly rate 7.4 times that of 5% a year.",
    11: "Tables 9.3 and 9.4 cap r at ±1000, and give covariates the tight prior normal(0, 0.1).",
}
READINGS = {  # by example that a conclusion rests on: the variant, and the reading that it tries
    "competition": {"competition-corrected-switch_row": 9},
    "cooperation": {
        "cooperation-corrected-risky_count": 8,
        "cooperation-corrected-weekly_rate": 10,
    },
    "trust_binary": {
        f"trust_binary-corrected-{change}": 11 for change in ("cap_50", "cap_none", "wide_priors")
    },
}


def cite(numbers: tuple[int, ...]) -> str:
    """Such as "erratum 5" or "errata 1, 3 and 4"."""
    *others, last = map(str, numbers)
    return f"errata {', '.join(others)} and {last}" if others else f"erratum {last}"
