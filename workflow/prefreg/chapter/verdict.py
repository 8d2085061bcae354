"""Compares every number that the chapter prints with ours."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from prefreg.chapter.catalogue import EXAMPLES
from prefreg.chapter.chapter_runs import ASSUMED_ESS
from prefreg.chapter.layouts import LAYOUTS, LOG_DENSITY, PREFERENCE_EFFECTS, PROBABILITIES, arrange
from prefreg.chapter.printed import read_printed, rounding_error
from prefreg.chapter.provenance import cleaning_failure, read_provenance
from prefreg.errors import PrefregError
from prefreg.failures import failure_of
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.privacy import shareable
from prefreg.reporting.records import SIMULATED

AGREES, DIFFERS, NOT_COMPARABLE, NOT_CHECKED = "agrees", "differs", "not comparable", "not checked"
MONTE_CARLO_ERRORS = 4.5
COUNTED_IN = {"sample_cooperation": "cooperation_coded", "sample_trust": "trust"}
_SAMPLER_STATISTICS = ("se_mean", "n_eff", "Rhat")
_SIMULATED_INPUT = "simulated input"


class PrintedNumber(NamedTuple):
    """A line of verdict.csv."""

    exhibit: str
    term: str
    statistic: str
    printed: str
    ours: float = math.nan
    allowed: float = math.nan  # the largest difference that agrees
    verdict: str = NOT_CHECKED
    reason: str = ""
    allowed_sds: float = math.nan  # `allowed`, in posterior SDs of the row
    data: str = ""


def write_verdict(results: Path, path: Path) -> None:
    """Write verdict.csv, whatever failed on the way to it."""
    parts = []
    for table, example in EXAMPLES.items():
        fit = load_fit(results / "fits" / f"{example}-published")
        exhibits = [table, PROBABILITIES] if example == "cooperation" else [table]
        parts += [compare_exhibit(exhibit, fit) for exhibit in exhibits]
    write_csv(pd.concat([*parts, pd.DataFrame(_counts(results))]), path)


def read_verdict(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"printed": "str", "reason": "str"})


def overall(lines: pd.DataFrame) -> str:
    """The verdict on several numbers: they agree only if every comparable one does."""
    found = set(lines["verdict"])
    return next((word for word in (DIFFERS, NOT_CHECKED, AGREES) if word in found), NOT_COMPARABLE)


def standing(lines: pd.DataFrame) -> str:
    """Whether one exhibit comes back, in words that follow its name."""
    counts = lines["verdict"].value_counts()
    comparable = len(lines) - counts.get(NOT_COMPARABLE, 0)
    if differ := counts.get(DIFFERS):
        verb = "differs" if differ == 1 else "differ"
        return f"does not come back: {differ} of its {comparable} printed numbers {verb}"
    if NOT_CHECKED in counts:
        return f"was not checked ({_reasons(lines)})"
    return f"comes back: all {comparable} of its printed numbers agree"


def headline(verdict: pd.DataFrame) -> str:
    counts = verdict["verdict"].value_counts()
    if DIFFERS in counts:
        return "Not all of the printed numbers come back"
    if NOT_CHECKED not in counts:
        return "The printed numbers come back"
    return (
        f"The printed numbers {'are only partly' if AGREES in counts else 'have not been'} checked"
    )


def head_count(verdict: pd.DataFrame) -> str:
    """How the comparable numbers fared, in a sentence."""
    counts = verdict["verdict"].value_counts()
    agree, differ, unchecked = (counts.get(word, 0) for word in (AGREES, DIFFERS, NOT_CHECKED))
    return (
        f"Of {agree + differ + unchecked} comparable numbers, {agree} agree, {differ} differ and "
        f"{unchecked} were not checked{f' ({_reasons(verdict)})' if unchecked else ''}."
    )


def tally(verdict: pd.DataFrame) -> str:
    return f"{headline(verdict)}. {head_count(verdict)}"


def verify(path: Path) -> str:
    """The tally, if every comparable number was checked and agrees."""
    verdict = read_verdict(path)
    if len(verdict) != read_printed().count().sum():
        raise PrefregError(f"{path} does not cover every printed number. Delete it and run again.")
    if verdict["verdict"].isin([AGREES, NOT_COMPARABLE]).all():
        return f"Verified. {head_count(verdict)}"
    raise PrefregError(f"Not verified. {head_count(verdict)} {path} lists each one.")


def compare_exhibit(exhibit: str, fit: Fit) -> pd.DataFrame:
    """The lines of verdict.csv on a table, or on the probabilities under Figure 9.1."""
    return pd.DataFrame(_estimates(exhibit, fit))


def why_no_estimates(fit: Fit) -> str | None:
    if fit.sampled and fit.record.failure:
        return f"the fit of {fit.study.name} failed its diagnostics"
    reason = fit.record.failure or failure_of(fit.folder / "summary.csv")
    return reason and shareable(reason).rstrip(".")


def _reasons(lines: pd.DataFrame) -> str:
    return "; ".join(lines.loc[lines["verdict"] == NOT_CHECKED, "reason"].unique())


def _estimates(exhibit: str, fit: Fit) -> Iterator[PrintedNumber]:
    table = "table_9_2" if exhibit == PROBABILITIES else exhibit
    rows = PREFERENCE_EFFECTS if exhibit == PROBABILITIES else LAYOUTS[table].rows
    assumed_ess = dict(zip(LAYOUTS[table].rows, ASSUMED_ESS.get(table, ()), strict=False))
    simulated, failure = fit.study.simulated, why_no_estimates(fit)
    data = _label(simulated) if fit.study.formula else ""
    summary = {} if failure else arrange(fit.table("summary"), rows).set_index("term").T.to_dict()
    for term, row in read_printed().loc[exhibit].iterrows():
        numbers = row.dropna().to_dict()
        for statistic, value in numbers.items():
            line = PrintedNumber(exhibit, str(term), statistic, value, data=data)
            if term == LOG_DENSITY or statistic in _SAMPLER_STATISTICS:
                yield line._replace(verdict=NOT_COMPARABLE, reason="describes a sampler's run")
            elif term not in summary:
                yield line._replace(reason=failure or f"{fit.study.name} has no such quantity")
            else:
                ours = summary[term]
                their_ess = float(numbers.get("n_eff") or assumed_ess[str(term)])
                # The chapter's Monte Carlo error is taken as ours, scaled to its ESS.
                error = ours[f"se_{statistic}"] * math.sqrt(1 + ours["ess_bulk"] / their_ess)
                allowed = rounding_error(value) + MONTE_CARLO_ERRORS * error
                if exhibit != PROBABILITIES:
                    line = line._replace(allowed_sds=allowed / ours["sd"])
                yield _judged(line, ours[statistic], allowed, simulated)


def _counts(results: Path) -> Iterator[PrintedNumber]:
    for exhibit, data_set in COUNTED_IN.items():
        for term, value in read_printed().loc[exhibit]["count"].items():
            line = PrintedNumber(exhibit, str(term), "count", value)
            if failure := cleaning_failure(results, data_set):
                yield line._replace(reason=failure.rstrip("."))
            else:
                found = read_provenance(results, data_set)
                line = line._replace(data=_label(found.simulated))
                yield _judged(line, found.counts[line.term], 0, found.simulated)


def _judged(line: PrintedNumber, ours: float, allowed: float, simulated: bool) -> PrintedNumber:
    line = line._replace(ours=ours, allowed=allowed)
    if simulated:
        return line._replace(reason=_SIMULATED_INPUT)
    return line._replace(verdict=AGREES if abs(ours - float(line.printed)) <= allowed else DIFFERS)


def _label(simulated: bool) -> str:
    return SIMULATED if simulated else "authors' files"
