"""The results folder's own record of which job made each file, and from what.

It is compared by content alone, so time stamps, the folder's path and .snakemake/ play no part.
"""

import os
from collections.abc import Iterable
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import Any, Self

from pydantic import BaseModel, ConfigDict, ValidationError

from prefreg.atomic import write_text
from prefreg.errors import InputError
from prefreg.pipeline.code import file_hash

FOLDER = ".prefreg"
PROVISIONAL = "provisional"  # a step returns this if its outputs only record an accident


class Receipt(BaseModel):
    """One job: an order for its step, which the step signs. Files are under the results folder."""

    model_config = ConfigDict(ser_json_inf_nan="constants")

    step: str
    arguments: dict[str, Any]
    fingerprint: str  # of the step's code, its params and everything upstream
    inputs: list[str]
    sources: dict[str, str]  # the hash of each input that no job makes, by its full path
    outputs: list[str]
    log: str
    benchmark: str | None
    hashes: dict[str, str] = {}  # of the outputs, once the step has succeeded
    provisional: bool = False  # the outputs serve this run, and the next one tries again
    finished: int = 0  # nanoseconds
    error: str | None = None
    cpu_s: float = 0.0
    peak_mb: float = 0.0

    @classmethod
    def read(cls, path: Path) -> Self:
        return cls.model_validate_json(path.read_bytes())

    @property
    def products(self) -> list[str]:
        """What Snakemake compares with the inputs' time stamps."""
        return [*self.outputs, *filter(None, [self.benchmark])]

    def save(self, results: Path) -> None:
        write_text(receipt_path(results, self.log), self.model_dump_json(indent=1))


def receipt_path(results: Path, log: str) -> Path:
    """Each job has a log of its own, which names its receipt."""
    return results / FOLDER / Path(log).relative_to("logs").with_suffix(".json")


class Ledger:
    """All the receipts of a results folder, by log."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.receipts: dict[str, Receipt] = {}
        for path in (results / FOLDER).rglob("*.json"):
            with suppress(ValidationError, FileNotFoundError):
                receipt = Receipt.read(path)
                if path == receipt_path(results, receipt.log):  # and not a half-written one
                    self.receipts[receipt.log] = receipt

    def audit(self) -> dict[str, str]:
        """The fingerprint of each job whose outputs are as it left them.

        Those outputs get their time stamps back, or Snakemake would rerun jobs after a copy.
        """
        intact = {}
        for log, receipt in self.receipts.items():
            settled = receipt.hashes and not receipt.provisional
            if settled and all(self._unchanged(receipt, name) for name in receipt.outputs):
                intact[log] = receipt.fingerprint
                for name in receipt.products:
                    with suppress(OSError):
                        os.utime(self.results / name, ns=(receipt.finished, receipt.finished))
        return intact

    def open_orders(self, orders: list[Receipt]) -> list[Path]:
        """Clear the way for these jobs, and return where any edited outputs were kept.

        What they will replace goes now, with all that was made from it, so that a run which stops
        halfway leaves no old table beside a new fit.
        """
        self._refuse_strangers(orders)
        kept = [path for old in self._superseded(orders) for path in self._withdraw(old)]
        for order in orders:
            order.save(self.results)
        return kept

    def release_unstarted(self) -> None:
        """Give up the claim on files that were never begun, in case the user takes their names."""
        for log, receipt in self.receipts.items():
            if not any((self.results / name).exists() for name in _files([receipt])):
                receipt_path(self.results, log).unlink()

    def _unchanged(self, receipt: Receipt, name: str) -> bool:
        path = self.results / name
        return path.is_file() and file_hash(path) == receipt.hashes[name]

    def _refuse_strangers(self, orders: list[Receipt]) -> None:
        ours = _files(self.receipts.values())
        for name in sorted(_files(orders) - ours):
            if os.path.lexists(self.results / name):
                raise InputError(
                    f"{self.results / name} would be overwritten, and prefreg has no record of "
                    "making it. Move it away, or choose another results folder."
                )

    def _superseded(self, orders: list[Receipt]) -> list[Receipt]:
        going = _files(orders)
        found: dict[str, Receipt] = {}
        while more := {
            log: old
            for log, old in self.receipts.items()
            if log not in found and not going.isdisjoint([log, *old.outputs, *old.inputs])
        }:
            found |= more
            going |= _files(more.values())
        return list(found.values())

    def _withdraw(self, receipt: Receipt) -> list[Path]:
        kept = []
        for name in _files([receipt]):
            path = self.results / name
            if name in receipt.hashes and path.exists() and not self._unchanged(receipt, name):
                spares = (path.with_stem(f"{path.stem}.edited-{n}") for n in count(1))
                kept.append(path.rename(next(spare for spare in spares if not spare.exists())))
            path.unlink(missing_ok=True)
            for partial in path.parent.glob(f".partial-{'[0-9a-f]' * 12}*"):  # a killed writer's
                partial.unlink()
        receipt_path(self.results, receipt.log).unlink()
        return kept


def _files(receipts: Iterable[Receipt]) -> set[str]:
    return {name for receipt in receipts for name in (receipt.log, *receipt.products)}
