"""What a column's name says that it holds."""

import re
from collections.abc import Iterable

_CODE = r"(?: ?(?:id|code|label|name|number|num|no|nr|n|in subsession))*"
_SESSION = re.compile(rf"(?:.* )?(?:(?:exp|lab)?session|sess|sesi[oó]n|sitzung){_CODE}(?: date)?")
_LAB_GROUP = re.compile(
    r"(?:.* )?(?:(?:matching|match|m|super|sub)?gr(?:oup|p)|gruppe|groupe|grupo|team|pair|market"
    rf"|silo){_CODE}"
)
_OTHER_GROUP = re.compile(
    rf"(?:.* )?(?:cluster|cohort|batch|village|community|school|classroom|site|lab){_CODE}"
    "|class|file"
)
# Kinds of people who never meet, and oTree's facts about a group.
_NO_GROUP = re.compile(r"(?:age|income|ethnic|educ\w*|risk|blood|treat\w*|control|in) ?gr(?:oup|p)")
_SEAT = re.compile(rf"(?:subject|subj|participant|player|seat|terminal){_CODE}|id")
_WAVE = re.compile(rf"(?:.* )?(?:wave|visit|year|time ?point|phase){_CODE}|time")


def words(column: str) -> str:
    """`bret.1.player.boxesCollected` as "bret 1 player boxes collected"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column).lower()
    return " ".join(re.findall(r"[^\W\d_]+|\d+", spaced))


def is_session(name: str) -> bool:
    return bool(_SESSION.fullmatch(words(name))) and "in session" not in words(name)


def sessions(names: Iterable[str]) -> list[str]:
    """Those that name sessions, and then the one that a stack of files has."""
    return sorted((name for name in names if is_session(name) or name == "file"), key="file".__eq__)


def is_group(name: str) -> bool:
    """Whether people with the same value may share more than that value."""
    said = words(name)
    named = _LAB_GROUP.fullmatch(said) or _OTHER_GROUP.fullmatch(said)
    return bool(named) and not _NO_GROUP.search(said)


def is_person(name: str) -> bool:
    return bool(_SEAT.fullmatch(words(name)))


def restarts(name: str) -> bool:
    """Whether it numbers something that lasts for one session, as matching groups and seats do."""
    return is_person(name) or (is_group(name) and bool(_LAB_GROUP.fullmatch(words(name))))


def is_wave(name: str) -> bool:
    return bool(_WAVE.fullmatch(words(name)))
