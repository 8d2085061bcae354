"""The closing sentence on a study's measurement. benchmarks/measurement.py tests its thresholds."""

from prefreg.checks.assessment import Resolution

LEAST_RESOLVED = 0.75
MOST_MOVED = 0.2
PRIOR_SENSITIVE = 0.05  # ArviZ's threshold


def judge(resolutions: list[Resolution], prior_sensitive: list[str]) -> tuple[bool | None, str]:
    """Whether every preference is well measured, and why."""
    judged = [_judge_one(each) for each in resolutions]
    sentences = [sentence for _, sentence in judged] or ["The formula uses no preference."]
    if prior_sensitive:
        more = f" and {len(prior_sensitive) - 3} more" * (len(prior_sensitive) > 3)
        sentences.append(f"The priors influence {', '.join(prior_sensitive[:3])}{more}.")
    found = {passed for passed, _ in judged}
    return (False if False in found else True if found == {True} else None), " ".join(sentences)


def _judge_one(each: Resolution) -> tuple[bool | None, str]:
    name, resolved, moved = each.preference, each.resolved_share, each.moved_rms
    if resolved is None:
        if each.open_share == 1:
            return False, f"The preference {name} is not well measured: every interval is open."
        return None, f"The preference {name} was not judged: the fit without the outcome failed."
    reasons = []
    if resolved < LEAST_RESOLVED:
        reasons.append(
            f"the task resolves only {resolved:.0%} of the variance of {each.term} "
            f"({LEAST_RESOLVED:.0%} is needed)"
        )
    if moved is not None and moved > MOST_MOVED:
        reasons.append(
            f"the outcome moves people's {each.term} by {moved:.2f} standard deviations "
            f"({MOST_MOVED} is allowed)"
        )
    opened = f"{each.open_share:.0%} of the intervals are open"
    if reasons:
        return False, (
            f"The preference {name} is not well measured, so its effect leans on the model's "
            f"assumptions: {opened}, and {', and '.join(reasons)}."
        )
    movement = "" if moved is None else f", the outcome moves it by {moved:.2f} standard deviations"
    return True, (
        f"The preference {name} is well measured: the task resolves {resolved:.0%} of the variance "
        f"of {each.term}{movement}, and {opened}."
    )
