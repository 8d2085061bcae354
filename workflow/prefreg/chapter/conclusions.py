"""What becomes of each of the chapter's conclusions. One has a fate only if its table came back."""

import math
from collections.abc import Mapping

import pandas as pd

from prefreg.chapter.claims import Claim
from prefreg.chapter.errata import DOUBTS, READINGS
from prefreg.chapter.layouts import PRINTED, PROBABILITIES, TABLE_OF, TITLES
from prefreg.chapter.printed import printed_rows
from prefreg.chapter.verdict import AGREES, DIFFERS, overall
from prefreg.chapter.versions import Versions, table_rows
from prefreg.checks.judgement import resolves
from prefreg.reporting.fitted import Fit
from prefreg.reporting.records import SIMULATED
from prefreg.reporting.report.blocks import Callout, Tone

_FATES = {  # by whether it holds under the chapter's code, and once corrected
    (True, True): "It survives the corrections.",
    (True, False): "It does not survive the corrections.",
    (False, True): "It holds only once corrected.",
    (False, False): "It holds in neither of our fits.",
}
_PREFERENCES = {"r": "risk aversion", "delta": "the discount rate"}


def conclusion(
    claim: Claim, versions: Versions, verdict: pd.DataFrame, variants: Mapping[str, Fit]
) -> Callout:
    """`variants` are the sensitivity fits, if they are built."""
    holds = []
    printed = claim.test(printed_rows(claim.example))[1]
    evidence = [f"Our test: {claim.rule}.", f"{PRINTED}: {printed}."]
    for name, fit in versions.by_name.items():
        if fit.record.failure:
            evidence.append(f"{name}: no estimates.")
        else:
            result, numbers = claim.test(table_rows(fit, claim.example))
            holds.append(result)
            evidence.append(f"{name}{_on(fit)}: {numbers}.")
    if reason := _why_not_judged(versions, verdict):
        return Callout(claim.text, f"Not judged: {reason}.", "plain", evidence)

    as_coded, corrected = holds
    fate = _FATES[as_coded, corrected]
    tone: Tone = "good" if as_coded and corrected else "warn" if corrected else "bad"
    if claim.untouched:
        # The two fits are one model, so only Monte Carlo error could tell them apart.
        fate = "It holds" if as_coded else "It does not hold in our refit"
        fate += f", and no correction could have touched it: {claim.untouched}."
        tone = "plain" if as_coded else "bad"
    doubts = _readings(claim, corrected, variants, evidence) + _resolution(
        claim, versions.corrected
    )
    if _is_close(claim, versions.corrected):
        doubts.insert(0, "Monte Carlo error could change that.")
    if doubts and tone != "bad":
        tone = "warn"
    return Callout(claim.text, " ".join([fate, *doubts]), tone, evidence)


def task_conclusion(versions: Versions, verdict: pd.DataFrame) -> Callout:
    """The chapter's closing doubt, which rests on no number of its own."""
    fit, text = versions.corrected, "The investment task measures risk aversion too poorly"
    found = fit.assessment
    evidence = [f"Our check{_on(fit)}: {found.verdict}"] if found else []
    if reason := _why_not_judged(versions, verdict):
        return Callout(text, f"Not judged: {reason}.", "plain", evidence)
    passed = resolves(found.preferences[0]) if found else None
    if passed is None:
        return Callout(text, "Not judged: our check of the measurement failed.", "plain", evidence)
    if passed:
        return Callout(text, "Our check of the measurement does not bear it out.", "warn", evidence)
    return Callout(text, "Our check of the measurement agrees.", "good", evidence)


def _is_close(claim: Claim, fit: Fit) -> bool:
    """Whether the test changes its answer within two Monte Carlo errors of a normal posterior."""
    rows, two_errors = table_rows(fit, claim.example), 2 / math.sqrt(fit.record.min_ess_bulk or 1)
    tail = 2.67 * rows["sd"]  # a 2.5% quantile's error is this many times a mean's
    steps = {"mean": rows["sd"], "q2.5": tail, "q97.5": tail, "p_positive": 0.5}
    moved = (
        rows.assign(**{name: rows[name] + sign * two_errors * step for name, step in steps.items()})
        for sign in (-1, 0, 1)
    )
    return len({claim.test(each)[0] for each in moved}) > 1


def _on(fit: Fit) -> str:
    return f", on {SIMULATED}" if fit.study.simulated else ""


def _why_not_judged(versions: Versions, verdict: pd.DataFrame) -> str | None:
    table = TABLE_OF[versions.example]
    for exhibit in [table, PROBABILITIES] if versions.example == "cooperation" else [table]:
        if (word := overall(verdict[verdict["exhibit"] == exhibit])) != AGREES:
            state = "does not come back" if word == DIFFERS else "was not checked"
            return f"{TITLES[exhibit]} {state}"
    return "the corrected study has no estimates" if versions.corrected.record.failure else None


def _readings(
    claim: Claim, holds: bool, variants: Mapping[str, Fit], evidence: list[str]
) -> list[str]:
    """Sentences on the doubtful readings that change the answer or are untried."""
    reversing, untried = {}, {}
    readings = READINGS[claim.example]
    evidence += [f"Reading {n}. {DOUBTS[n]}" for n in dict.fromkeys(readings.values())]
    for name, number in readings.items():
        fit = variants.get(name)
        if fit is None or fit.record.failure:
            untried[number] = str(number)
            continue
        result, numbers = claim.test(table_rows(fit, claim.example))
        evidence.append(f"Corrected, with “{fit.study.title}”: {numbers}.")
        if result != holds:
            reversing[number] = (
                f"Doubtful reading {number} {'reverses' if holds else 'restores'} it."
            )
    sentences = list(reversing.values())
    if untried:
        plural = len(untried) > 1
        numbers = " and ".join(untried.values())
        sentences.append(
            f"Doubtful reading{'s' * plural} {numbers} {'are' if plural else 'is'} untried."
        )
        sentences += [claim.doubt] if claim.doubt and not variants else []
    return sentences


def _resolution(claim: Claim, fit: Fit) -> list[str]:
    found = {each.preference: each for each in fit.assessment.preferences} if fit.assessment else {}
    passed = {name: resolves(found[name]) if name in found else None for name in claim.preferences}
    sentences = []
    for state, words in {False: "Poorly resolved", None: "Measurement not checked"}.items():
        if names := [_PREFERENCES[name] for name in passed if passed[name] is state]:
            sentences.append(f"{words}: {' and '.join(names)}.")
    return sentences
