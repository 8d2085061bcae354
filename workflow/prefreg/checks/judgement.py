"""The verdict on a study's measurement. benchmarks/measurement.py sets and tests its thresholds."""

from typing import NamedTuple

from prefreg.checks.assessment import EXTREME_PEOPLE, Assessment, Resolution

LEAST_RESOLVED = 0.75
LEAST_RELIABLE = 0.4
MOST_EXTREME = 0.5
SHARE_LITTLE = 0.2  # measures whose correlation is probably below it
PRIOR_SENSITIVE = 0.05  # ArviZ's threshold


class Ruling(NamedTuple):
    """On one question about a preference's measurement. `passed` is None if nobody knows."""

    passed: bool | None
    sentence: str


def judge(resolutions: list[Resolution], prior_sensitive: list[str]) -> tuple[bool | None, str]:
    """Whether every preference is well measured, and why."""
    rulings = [ask(each) for each in resolutions for ask in (fineness, reliability, extremes)]
    sentences = [ruling.sentence for ruling in rulings if ruling.sentence]
    sentences = sentences or ["The formula uses no preference."]
    if prior_sensitive:
        more = f" and {len(prior_sensitive) - 3} more" * (len(prior_sensitive) > 3)
        sentences.append(f"The priors influence {', '.join(prior_sensitive[:3])}{more}.")
    return _together(rulings), " ".join(sentences)


def resolves(each: Resolution) -> bool | None:
    """The verdict on a task that is taken to have no noise."""
    return False if extremes(each).passed is False else fineness(each).passed


def headline(assessment: Assessment) -> str:
    """The verdict in a few words."""
    preferences = assessment.preferences
    if assessment.well_measured:
        stated = any(each.stated_reliability for each in preferences)
        return "Well measured" + ", if the stated reliability holds" * stated
    if assessment.well_measured is False:
        return "Not " + "every preference is " * (len(preferences) > 1) + "well measured"
    if preferences and all(fineness(each).passed for each in preferences):
        return "Fine intervals, unknown reliability"
    return "Measurement not judged"


def fineness(each: Resolution) -> Ruling:
    """Are the intervals fine enough?"""
    subject, resolved = f"The intervals of {each.preference}", each.resolved_share
    if resolved is None:
        if each.open_share == 1:
            return Ruling(False, f"{subject} are too coarse: every one is open.")
        return Ruling(None, f"{subject} were not judged, because the fit failed.")
    figures = f"they resolve {resolved:.0%} of the variance of {each.term}"
    opened = f"{each.open_share:.0%} of them are open"
    if resolved >= LEAST_RESOLVED:
        return Ruling(True, f"{subject} are fine: {figures}, and {opened}.")
    return Ruling(
        False,
        f"{subject} are too coarse, so its effect leans on the model's assumptions: {figures} "
        f"({LEAST_RESOLVED:.0%} is needed), and {opened}.",
    )


def reliability(each: Resolution) -> Ruling:
    """Is enough of what the tasks show the preference, and not noise?"""
    name, stated, found = each.preference, each.stated_reliability, each.agreement
    if found is None and stated and stated < 1:
        sentence = f"The study states a reliability of {stated:.2f}, which its data cannot check"
        if stated >= LEAST_RELIABLE:
            return Ruling(True, f"{sentence}.")
        return Ruling(False, f"{sentence}, and the effect leans on that correction for noise.")
    if found is None and each.resolved_share is None:
        return Ruling(None, "")
    if found is None:
        return Ruling(
            None,
            f"The task's reliability is unknown: one task cannot tell {name} from noise"
            + (", and this study takes it to have none." if stated else "."),
        )
    figures = f"{found.median:.2f} (95% interval {found.lower:.2f} to {found.upper:.2f})"
    figures = f"the first correlates with {found.term} at {figures}"
    if found.median < SHARE_LITTLE:
        return Ruling(
            False,
            f"The measures of {name} share little, and perhaps no preference: at best, {figures}. "
            f"Do not read the estimate as an effect of {name}.",
        )
    if found.lower < LEAST_RELIABLE:
        return Ruling(
            False,
            f"The measures of {name} may agree too little, so its effect leans on the correction "
            f"for noise: {figures}, and at least {LEAST_RELIABLE} is needed.",
        )
    return Ruling(True, f"The measures of {name} agree: {figures}.")


def extremes(each: Resolution) -> Ruling:
    """Do a few extreme answers carry the effect?"""
    if each.extreme_share is None:
        return Ruling(None, "")
    figures = (
        f"the most extreme {EXTREME_PEOPLE:.0%} of people hold {each.extreme_share:.0%} of the "
        f"variance of {each.term}"
    )
    if each.extreme_share <= MOST_EXTREME:
        return Ruling(True, f"Extreme answers do not carry its effect: {figures}.")
    return Ruling(
        False, f"A few extreme answers carry its effect: {figures} ({MOST_EXTREME:.0%} is allowed)."
    )


def _together(rulings: list[Ruling]) -> bool | None:
    found = {ruling.passed for ruling in rulings}
    return False if False in found else True if found == {True} else None
