"""Where an analysis data set came from: cleaned/<data set>.json."""

from pathlib import Path

from pydantic import BaseModel

from prefreg.chapter.sources import Origin
from prefreg.failures import failure_of
from prefreg.reporting.privacy import shareable


class Provenance(BaseModel):
    """The raw file, and what cleaning found in it."""

    origin: Origin
    file: str
    sha256: str
    counts: dict[str, float]  # those that the verdict checks
    text_columns: list[str]  # covariates that reach the chapter's Stan program as rank codes
    notes: list[str]

    @property
    def simulated(self) -> bool:
        return self.origin != "real"


def cleaning_failure(results: Path, data_set: str) -> str | None:
    """Why there is no provenance to read, if there is none."""
    reason = failure_of(results / "cleaned" / f"{data_set}.json")
    return reason and shareable(reason)


def read_provenance(results: Path, data_set: str) -> Provenance:
    return Provenance.model_validate_json((results / "cleaned" / f"{data_set}.json").read_bytes())
