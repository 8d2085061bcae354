"""What can be measured, with the default selection first, in order of importance."""

from dataclasses import dataclass
from itertools import product

from .cases import EXAMPLES, EXTENSIONS, FAMILIES, LISTINGS

SIZES = (100, 1000, 10_000)
INTERFACES = ("fit", "run", "snakemake")  # prefreg.fit, prefreg run, snakemake
_EXAMPLES_WITH_PEER = ("beaud-logit", "pitts-participants", "shrum-count", "beaud-ordered")


@dataclass(frozen=True)
class Job:
    """One process to measure."""

    case: str
    tool: str
    people: int | None = None  # simulated cases only

    def __str__(self) -> str:
        return "/".join(str(part) for part in (self.case, self.people, self.tool) if part)

    @property
    def title(self) -> str:
        return f"{self.case}, {self.people:,} people" if self.people else self.case

    @property
    def alone(self) -> bool:
        """Whether it uses every core or its wall time is a target. The rest use one core."""
        return self.tool in ("run", "snakemake", "help", "check") or self == REFERENCE_LISTING


REFERENCE_LISTING = Job("trust_binary", "listing")
STUDY_RUN = Job("logit", "run", 1000)
DEFAULT_RUN = Job("default_run", "snakemake")
LARGEST = Job("logit", "fit", 100_000)
IDLE = [Job("idle", tool) for tool in ("help", "check", "run", "snakemake")]

_CHAPTER = ("cooperation", "trust_scale", "trust_binary", "competition")
_DEFAULT = [
    *IDLE[:2],
    STUDY_RUN,
    Job("logit", "snakemake", 1000),
    DEFAULT_RUN,
    *IDLE[2:],
    REFERENCE_LISTING,
    *(Job(case, tool) for case, tool in product(_CHAPTER, ("listing", "nutpie", "fit"))),
    Job("compile", "listing"),
    Job("compile", "fit"),
    LARGEST,
    *(Job(case, tool, 1000) for case, tool in product(FAMILIES, ("fit", "nutpie"))),
    Job("logit", "fit", 10_000),
    *(Job(case, "fit", 1000) for case in EXTENSIONS),
    *(Job(case, "fit") for case in EXAMPLES),
    *(Job(case, tool, 100) for case, tool in product(FAMILIES, ("fit", "nutpie"))),
    *(Job(case, "nutpie") for case in _EXAMPLES_WITH_PEER),
    *(Job(case, "fit", 10_000) for case in reversed(FAMILIES)),  # the slowest first
    *(Job("logit", tool, people) for people, tool in product(SIZES, INTERFACES)),
]
DEFAULT = list(dict.fromkeys(_DEFAULT))

_GRID = [
    *(Job(*job) for job in product(FAMILIES | EXTENSIONS, INTERFACES, SIZES)),
    *(Job(*job) for job in product([*LISTINGS, *EXAMPLES], INTERFACES)),
]
EVERY = list(dict.fromkeys(DEFAULT + _GRID))
