"""The chapter's tables: their rows and columns, and our name for the quantity in each row."""

from dataclasses import dataclass

import pandas as pd

from prefreg.chapter.catalogue import EXAMPLES
from prefreg.model.estimand import Estimand

INTERVAL = {"mean": "Mean", "sd": "SD", "q2.5": "2.5%", "q97.5": "97.5%"}
_QUANTILES = {"q2.5": "2.5%", "q25": "25%", "q50": "50%", "q75": "75%", "q97.5": "97.5%"}
LOG_DENSITY = "lp__"
PROBABILITIES = "probability_positive"
# What readers call the chapter's page, and the studies named -published and -corrected.
PRINTED, CODE, CORRECTED = "Printed", "Chapter's code", "Corrected"
VERSIONS = {"published": CODE, "corrected": CORRECTED}
MEANINGS = {  # of the rows that Table 9.1 labels with Stan's names
    "r_mean[1]": "men's mean r",
    "r_mean[2]": "women's mean r less men's",
    "r_sd": "SD of r",
    "alpha": "coefficient of r",
    "beta[1]": "constant",
    "beta[2]": "coefficient of female",
    "MFX_X[1]": "marginal effect of female",
    "MFX_r": "marginal effect of r",
}
# Where a table prints only marginal effects: the chapter's label, and our variable.
VARIABLES = {
    "cooperation": {
        "r": "r",
        "δ": "delta",
        "Trusted in Trust Game (D)": "trusted",
        "Trustworthy in the Trust Game (D)": "trustworthy",
        "Contribution to charity (0-1)": "charity",
        "Chose a dominant action (D)": "dominant",
        "Best responded to a dominant action (D)": "best_response",
        "Decisions respect FOSD (D)": "fosd",
        "Plans ahead (D)": "plans_ahead",
        "Male (D)": "male",
    },
    "trust_binary": {
        "r": "r",
        "Highest degree earned": "degree",
        "Political orientation (0-10)": "politics",
        "Male": "male",
        "Age": "age",
    },
}


def _effects(example: str) -> dict[str, str]:
    return {label: Estimand(variable=name).name for label, name in VARIABLES[example].items()}


@dataclass(frozen=True)
class PrintedTable:
    """One printed table."""

    number: str
    subject: str
    rows: dict[str, str]  # the chapter's label, and our term
    columns: dict[str, str]  # our column, and its heading
    digits: int
    errata: tuple[int, ...]  # those that touch it
    notes: tuple[str, ...] = ()


LAYOUTS = {
    "table_9_1": PrintedTable(
        "9.1",
        "Probit of entering a tournament, estimated jointly with risk aversion",
        {
            "r_mean[1]": "mean(r)",
            "r_mean[2]": "mean(r):female",
            "r_sd": "sd(r)",
            "alpha": "r",
            "beta[1]": "Intercept",
            "beta[2]": "female",
            "MFX_X[1]": "mfx:female",
            "MFX_r": "mfx:r",
            LOG_DENSITY: LOG_DENSITY,
        },
        {"mean": "Mean", "se_mean": "SE of mean", "sd": "SD"}
        | _QUANTILES
        | {"n_eff": "n_eff", "Rhat": "Rhat"},
        digits=2,
        errata=(1, 2),
        notes=("; ".join(f"{label}: {meaning}" for label, meaning in MEANINGS.items()) + ".",),
    ),
    "table_9_2": PrintedTable(
        "9.2",
        "Marginal effects on first-round cooperation, random-effects logit",
        _effects("cooperation"),
        {"mean": "Mean", "sd": "SD"} | _QUANTILES,
        digits=3,
        errata=(1, 3, 4, 7),
        notes=("(D) marks a dummy.",),
    ),
    "table_9_3": PrintedTable(
        "9.3",
        "Marginal effects on saying that most people can be trusted, logit",
        _effects("trust_binary"),
        INTERVAL,
        digits=4,
        errata=(5,),
    ),
    "table_9_4": PrintedTable(
        "9.4",
        "Coefficients for trust on a scale of 0 to 10, ordered logit",
        {
            "r": "r",
            "(constant)": "Intercept",
            "Highest degree earned": "degree",
            "Political orientation (0-10)": "politics",
            "Male": "male",
            "Age": "age",
        },
        INTERVAL,
        digits=3,
        errata=(6,),
    ),
}
LAYOUT_OF = {example: LAYOUTS[table] for table, example in EXAMPLES.items()}
TABLE_OF = {example: table for table, example in EXAMPLES.items()}
TITLES = {name: f"Table {layout.number}" for name, layout in LAYOUTS.items()} | {
    PROBABILITIES: "Figure 9.1",
    "sample_cooperation": "The sample of example 2",
    "sample_trust": "The sample of example 3",
}
WORDS = {name: label for labels in VARIABLES.values() for label, name in labels.items()} | {
    "r": "Risk aversion, r",
    "delta": "Discount rate, δ",
    "female": "Female",
    "entered": "enters the tournament",
    "share": "share of points in the tournament",
    "cooperated": "cooperates",
    "trusts": "most people can be trusted",
    "trust_score": "trust, from 0 to 10",
    "mean(r)": "Mean of r: constant",
    "mean(r):female": "Mean of r: female",
    "sd(r)": "Scale of r",
    "mean(log(delta))": "Mean of log δ",
    "sd(log(delta))": "SD of log δ",
    "cor(r,log(delta))": "Correlation of r and log δ",
    "sigma": "SD of the error",
    "df": "Degrees of freedom",
    **{f"cut[{number}]": f"Cut-point {number}" for number in range(1, 11)},
    "sd(person)": "SD of the random effect",
}
PREFERENCE_EFFECTS = {"δ": "mfx:delta", "r": "mfx:r"}  # Figure 9.1's panels, in order


def explained(label: str) -> str:
    """A row's label, in words where the chapter has a name from its Stan program."""
    return f"{label} ({MEANINGS[label]})" if label in MEANINGS else label


def arrange(summary: pd.DataFrame, rows: dict[str, str]) -> pd.DataFrame:
    """The named rows that the summary has, in order, with our terms moved to `quantity`."""
    wanted = pd.DataFrame({"term": list(rows), "quantity": list(rows.values())})
    return wanted.merge(summary.rename(columns={"term": "quantity"}), on="quantity")
