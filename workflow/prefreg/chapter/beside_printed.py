"""An exhibit's printed numbers with ours under them, and the differences marked."""

import pandas as pd

from prefreg.chapter.layouts import CODE, LAYOUTS, PRINTED, PROBABILITIES, TITLES
from prefreg.chapter.printed import decimals_of
from prefreg.chapter.verdict import DIFFERS, NOT_CHECKED, NOT_COMPARABLE, overall, standing
from prefreg.reporting.records import SIMULATED
from prefreg.reporting.table import DIFFERS_MARK, Table, format_number

_HEADINGS = {**LAYOUTS["table_9_1"].columns, "p_positive": "Probability", "count": "Count"}


def beside_printed(lines: pd.DataFrame) -> Table:
    """From one exhibit's lines of the verdict."""
    exhibit, simulated = lines["exhibit"].iloc[0], bool((lines["data"] == SIMULATED).any())
    shown = lines[lines["verdict"] != NOT_COMPARABLE]
    rows = []
    for term, own in shown.groupby("term", sort=False):
        printed = dict(zip(own["statistic"], own["printed"], strict=True))
        ours = {line["statistic"]: _ours(line) for line in own.to_dict("records")}
        rows += [{"term": term, "source": PRINTED} | printed, {"term": "", "source": CODE} | ours]
    statistics = list(shown["statistic"].unique())

    notes = []
    if overall(lines) == DIFFERS:
        notes.append(f"{DIFFERS_MARK} marks a number that is outside its tolerance.")
    if simulated and overall(lines) == NOT_CHECKED:
        notes.append("Only the printed rows come from the authors' data, so nothing is marked.")
    if len(shown) < len(lines):
        notes.append("What describes a sampler's run (SE of mean, n_eff, Rhat, lp__) is left out.")
    subject = {PROBABILITIES: "Probability that each marginal effect on cooperation is positive"}
    subject |= {name: layout.subject for name, layout in LAYOUTS.items()}
    return Table(
        pd.DataFrame(rows),
        f"{TITLES[exhibit]} {standing(lines)}.",
        [*([f"{subject[exhibit]}."] if exhibit in subject else []), *notes],
        simulated,
        {"term": "Term", "source": "Source"} | {name: _HEADINGS[name] for name in statistics},
        figures=statistics,
        tidy=shown.drop(columns=["exhibit", "data"]),
    )


def _ours(line: dict) -> str:
    number = format_number(line["ours"], decimals_of(line["printed"])) or "n/a"
    return DIFFERS_MARK + number if line["verdict"] == DIFFERS else number
