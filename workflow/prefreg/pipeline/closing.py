"""What a run leaves behind when it ends: its benchmarks, and a word on what failed."""

import csv
import shutil
from collections.abc import Iterable
from pathlib import Path

from prefreg.atomic import write_text
from prefreg.pipeline.messages import DISK_FULL
from prefreg.pipeline.receipts import Receipt


def correct_benchmark(results: Path, receipt: Receipt) -> None:
    """Snakemake can watch only a job's launcher, so put in what the worker itself used."""
    if not (receipt.benchmark and (path := results / receipt.benchmark).is_file()):
        return
    watched = next(csv.DictReader(path.read_text().splitlines(), delimiter="\t"))
    row = dict.fromkeys(watched, "NA") | {
        "s": watched["s"],
        "h:m:s": watched["h:m:s"],
        "max_rss": f"{receipt.peak_mb:.2f}",
        "cpu_time": f"{receipt.cpu_s:.2f}",
    }
    write_text(path, "\t".join(row) + "\n" + "\t".join(row.values()) + "\n")


def failures(results: Path, receipts: Iterable[Receipt], snakemake_logs: Path) -> list[str]:
    """One message for each distinct thing that went wrong in these jobs."""
    unfinished = [receipt for receipt in receipts if not receipt.hashes]
    subjects: dict[str, list[str]] = {}
    for receipt in unfinished:
        if (results / receipt.log).exists():
            subject = receipt.arguments.get("study") or Path(receipt.log).stem
            error = receipt.error or _unexplained(results, snakemake_logs)
            subjects.setdefault(error, []).append(subject)
    if unfinished and not subjects:
        return [_unexplained(results, snakemake_logs)]
    return [f"{', '.join(dict.fromkeys(names))}: {error}" for error, names in subjects.items()]


def _unexplained(results: Path, snakemake_logs: Path) -> str:
    if shutil.disk_usage(results).free < 2**20:
        return DISK_FULL
    return (
        "A job ended early, perhaps for lack of memory or time. Run the same command again. "
        f"Snakemake's log is in {snakemake_logs}."
    )
