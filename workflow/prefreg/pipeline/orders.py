"""Turns Snakemake's jobs into orders for their steps, each with a fingerprint of its content."""

import hashlib
import json
import os
from functools import cache
from pathlib import Path
from typing import Any

from prefreg.pipeline.code import code_hashes, file_hash
from prefreg.pipeline.receipts import Receipt

WAITS_FOR = "after"  # an input of this name orders jobs, and its content does not count


def write_orders(jobs: list[Any], results: Path) -> dict[Any, Receipt]:
    """An order for each job. A job must come after those that make its inputs."""
    source_hash = cache(file_hash)
    made: dict[str, str] = {}
    orders = {}

    def inside(file: str) -> str:
        return os.path.relpath(file, results)

    for job in jobs:
        waits = _as_list(job.input.get(WAITS_FOR, []))
        inputs = [str(file) for file in job.input if file not in waits]
        sources = {file: source_hash(Path(file)) for file in inputs if file not in made}
        settings = dict(job.wildcards.items()) | dict(job.params.items())
        content = [
            code_hashes(f"prefreg.steps.{job.rule.name}"),
            settings,
            [inside(file) for file in job.output],
            [(Path(file).name, made.get(file) or sources[file]) for file in inputs],
        ]
        fingerprint = hashlib.sha256(json.dumps(content).encode()).hexdigest()
        made |= dict.fromkeys(map(str, job.output), fingerprint)
        orders[job] = Receipt(
            step=job.rule.name,
            arguments=settings | _named(job.input) | _named(job.output),
            fingerprint=fingerprint,
            inputs=[inside(file) for file in inputs if file not in sources],
            sources={str(Path(file).absolute()): digest for file, digest in sources.items()},
            outputs=[inside(file) for file in job.output],
            log=inside(job.log[0]),
            benchmark=inside(job.benchmark) if job.benchmark else None,
        )
    return orders


def _as_list(files: str | list[str]) -> list[str]:
    return [files] if isinstance(files, str) else list(files)


def _named(files: Any) -> dict[str, str | list[str]]:
    return {
        name: str(value) if isinstance(value, str) else list(map(str, value))
        for name, value in files.items()
    }
