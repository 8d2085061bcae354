"""Compares every number that the chapter prints with ours."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pandas as pd

from prefreg.chapter.catalogue import EXAMPLES
from prefreg.chapter.layouts import LAYOUTS, LOG_DENSITY, PREFERENCE_EFFECTS, arrange
from prefreg.chapter.printed import read_printed, rounding_error
from prefreg.chapter.provenance import read_provenance
from prefreg.errors import PrefregError
from prefreg.inference.summary import summarise
from prefreg.reporting.csv_files import write_csv
from prefreg.reporting.fitted import load_fit
from prefreg.reporting.records import SIMULATED

AGREES, DIFFERS, NOT_COMPARABLE, NOT_CHECKED = "agrees", "differs", "not comparable", "not checked"
MONTE_CARLO_ERRORS = 4.5
ASSUMED_ESS = 1000  # of the chapter's run, where it prints none
_SAMPLER_STATISTICS = ("se_mean", "n_eff", "Rhat")
_SIMULATED_INPUT = "simulated input"
_COUNTED_IN = {"sample_cooperation": "cooperation_coded", "sample_trust": "trust"}


class Line(NamedTuple):
    """One printed number."""

    exhibit: str
    term: str
    statistic: str
    printed: str
    ours: float
    allowed: float  # the largest difference that agrees
    verdict: str
    reason: str
    data: str


def write_verdict(results: Path, path: Path) -> None:
    """Write verdict.csv, from the published studies' fits whether or not they passed."""
    printed = read_printed()
    lines = [*_estimates(results, printed), *_counts(results, printed)]
    write_csv(pd.DataFrame(lines), path)


def read_verdict(path: Path) -> pd.DataFrame:
    return pd.read_csv(path, dtype={"printed": "str"})


def tally(verdict: pd.DataFrame) -> str:
    """How the comparable numbers fared, in a sentence."""
    counts = verdict["verdict"].value_counts()
    agree, differ, unchecked = (counts.get(word, 0) for word in (AGREES, DIFFERS, NOT_CHECKED))
    reasons = " or ".join(verdict.loc[verdict["verdict"] == NOT_CHECKED, "reason"].unique())
    return (
        f"Of {agree + differ + unchecked} comparable numbers, {agree} agree, {differ} differ and "
        f"{unchecked} were not checked{f' ({reasons})' if reasons else ''}."
    )


def verify(path: Path) -> str:
    """The tally, if every comparable number was checked and agrees."""
    verdict = read_verdict(path)
    if len(verdict) != read_printed().count().sum():
        raise PrefregError(f"{path} does not cover every printed number. Delete it and run again.")
    if verdict["verdict"].isin([AGREES, NOT_COMPARABLE]).all():
        return f"Verified. {tally(verdict)}"
    raise PrefregError(f"Not verified. {tally(verdict)} {path} lists each one.")


def _estimates(results: Path, printed: pd.DataFrame) -> Iterator[Line]:
    for table, example in EXAMPLES.items():
        fit = load_fit(results / "fits" / f"{example}-published")
        summary = None if fit.record.failure else summarise(fit.posterior)
        exhibits = {table: LAYOUTS[table].rows}
        if example == "cooperation":
            exhibits["probability_positive"] = PREFERENCE_EFFECTS
        for exhibit, rows in exhibits.items():
            ours = {} if summary is None else arrange(summary, rows).set_index("term").T.to_dict()
            for term, row in printed.loc[exhibit].iterrows():
                numbers = row.dropna().to_dict()
                for statistic, value in numbers.items():
                    place = (exhibit, term, statistic, value)
                    if term == LOG_DENSITY or statistic in _SAMPLER_STATISTICS:
                        reason = "describes a sampler's run"
                        yield Line(
                            *place, math.nan, math.nan, NOT_COMPARABLE, reason,
                            _label(fit.study.simulated),
                        )  # fmt: skip
                    elif summary is None:
                        yield _judge(place, math.nan, math.nan, fit.study.simulated)
                    else:
                        their_ess = float(numbers.get("n_eff", ASSUMED_ESS))
                        error = _combined_error(ours[term], statistic, their_ess)
                        allowed = rounding_error(value) + MONTE_CARLO_ERRORS * error
                        yield _judge(place, ours[term][statistic], allowed, fit.study.simulated)


def _combined_error(ours: dict[str, float], statistic: str, their_ess: float) -> float:
    """The chapter's Monte Carlo error for a statistic is taken as ours, scaled to its ESS."""
    return ours[f"se_{statistic}"] * math.sqrt(1 + ours["ess_bulk"] / their_ess)


def _counts(results: Path, printed: pd.DataFrame) -> Iterator[Line]:
    for exhibit, data_set in _COUNTED_IN.items():
        provenance = read_provenance(results, data_set)
        for term, value in printed.loc[exhibit]["count"].items():
            place = (exhibit, term, "count", value)
            yield _judge(place, provenance.counts[term], 0, provenance.simulated)


def _judge(place: tuple[str, str, str, str], ours: float, allowed: float, simulated: bool) -> Line:
    if simulated:
        verdict, reason = NOT_CHECKED, _SIMULATED_INPUT
    elif math.isnan(ours):
        verdict, reason = NOT_CHECKED, "a fit failed"
    else:
        verdict, reason = AGREES if abs(ours - float(place[-1])) <= allowed else DIFFERS, ""
    return Line(*place, ours, allowed, verdict, reason, _label(simulated))


def _label(simulated: bool) -> str:
    return SIMULATED if simulated else "authors' files"
