"""Each speed target, with what was measured against it."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

from .cases import LISTINGS
from .jobs import DEFAULT_RUN, EVERY, IDLE, LARGEST, REFERENCE_LISTING, STUDY_RUN, Job
from .results import Results
from .tools import LISTING_RUNS

# Times the ESS per CPU second of a peer
_SPEED_UPS = {
    Job("trust_binary", "listing"): 50,
    Job("trust_binary", "nutpie"): 5,
    Job("trust_scale", "listing"): 150,
    Job("trust_scale", "nutpie"): 10,
    Job("cooperation", "listing"): 60,
    Job("cooperation", "nutpie"): 2,
}
_OTHER_SPEED_UP = 2
_UNCONVERGED = 1.05
_IMMEDIATE_S = 2.0  # what is taken to feel immediate
_IDLE_NAMES = {
    "help": "prefreg --help",
    "check": "prefreg check",
    "run": "prefreg run with nothing to do",
    "snakemake": "snakemake with nothing to do",
}


@dataclass(frozen=True)
class Target:
    """A measurement and its bound. Either is NaN where a job is missing."""

    what: str
    measured: float
    bound: float
    at_least: bool = False
    ours: tuple[Job, ...] = ()  # if one of these was run and did not finish, the target is missed
    peer: Job | None = None

    def verdict(self, results: Results) -> str:
        if any(results.status(job) not in ("ok", None) for job in self.ours):
            return "missed: did not finish"
        if math.isnan(self.measured + self.bound):
            return "not measured"
        met = self.measured >= self.bound if self.at_least else self.measured <= self.bound
        verdict = "met" if met else "missed"
        if self.peer and (rhat := results.get(self.peer, "rhat")) > _UNCONVERGED:
            verdict += f" (rough: the peer's R-hat is {rhat:.2f})"
        return verdict


def targets(results: Results) -> Iterator[Target]:
    others = {job: _OTHER_SPEED_UP for job in EVERY if job.tool == "nutpie"}
    for peer, times in (_SPEED_UPS | others | _SPEED_UPS).items():
        ours = replace(peer, tool="fit")
        what = f"{ours.title}: ESS per CPU s, times {peer.tool}'s"
        yield Target(what, results.speed(ours) / results.speed(peer), times, True, (ours,), peer)

    def at_most(what: str, job: Job, column: str, bound: float) -> Target:
        return Target(what, results.get(job, column), bound, ours=(job,))

    listings_cpu_s = sum(
        results.get(Job(case, "listing"), "fit_cpu_s") * iterations / math.prod(LISTING_RUNS[case])
        for case, (_, iterations) in LISTINGS.items()
    )
    what = "Default run: CPU s, against a thirtieth of the listings' sampling"
    yield at_most(what, DEFAULT_RUN, "cpu_s", listings_cpu_s / 30)
    what, theirs = "Compiling: CPU s, against the four listings'", Job("compile", "listing")
    yield at_most(what, Job("compile", "fit"), "cpu_s", results.get(theirs, "cpu_s"))
    what = "prefreg run, 1,000 people: wall s, against half the trust_binary listing's"
    yield at_most(what, STUDY_RUN, "wall_s", results.get(REFERENCE_LISTING, "wall_s") / 2)
    yield from _growth(results)
    yield at_most(f"{LARGEST.title}: peak MB", LARGEST, "peak_mb", 2000)
    for job in IDLE:
        yield at_most(f"{_IDLE_NAMES[job.tool]}: wall s", job, "wall_s", _IMMEDIATE_S)


def _growth(results: Results) -> Iterator[Target]:
    """The worse of the fit's and the whole process's, since imports hide growth in the latter."""
    for large in sorted(EVERY, key=lambda job: (job.case, job.people or 0)):
        small = replace(large, people=(large.people or 0) // 10)
        if large.tool == "fit" and small.people and results.status(small) and results.status(large):
            ratio = max(
                results.get(large, c) / results.get(small, c) for c in ("fit_cpu_s", "cpu_s")
            )
            what = f"{large.title}: CPU time, times that of a tenth as many"
            yield Target(what, ratio, 12, ours=(small, large))
