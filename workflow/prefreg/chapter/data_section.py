"""The report's section on the raw files, and on what cleaning found in them."""

from pathlib import Path

import pandas as pd

from prefreg.chapter.provenance import Provenance, cleaning_failure, read_provenance
from prefreg.chapter.sources import DATA_SETS, MARKER, SOURCES
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.records import SIMULATED
from prefreg.reporting.report.blocks import Block, Callout, Details, ReportSection
from prefreg.reporting.table import Table

_ORIGINS = {
    "real": "supplied as the authors' file",
    "marked": f"{SIMULATED}: its folder holds a file named {MARKER}",
    "stand_in": f"{SIMULATED}: a stand-in made from the printed estimates",
}


def data_section(results: Path) -> ReportSection:
    failures = {name: cleaning_failure(results, name) for name in DATA_SETS}
    found = {name: read_provenance(results, name) for name in DATA_SETS if not failures[name]}
    by_file = {record.file: name for name, record in found.items()}
    reasons = dict.fromkeys(filter(None, failures.values()))
    blocks: list[Block] = [Callout("A file could not be cleaned", text, "bad") for text in reasons]
    if found:
        blocks.append(_files({name: found[name] for name in by_file.values()}))
    if wanted := dict.fromkeys(DATA_SETS[n].source for n, p in found.items() if p.simulated):
        places = "; ".join(f"{SOURCES[key].citation} from {SOURCES[key].where}" for key in wanted)
        advice = f"Get the data of {places}. Put them in data/raw (see data/README.md), and rerun."
        blocks.append(Details("Where to get the real files", [advice]))
    headings = {"step": "Step", "dropped": "Dropped", "remaining": "Remaining"}
    for file, name in by_file.items():
        flow = read_csv(results / "cleaned" / f"{name}.flow.csv", ["step"])
        table = Table(flow, "Rows dropped by each step", [], found[name].simulated, headings)
        blocks.append(Details(f"Cleaning {file}", [table]))
    blocks += dict.fromkeys(f"{p.file}: {note}" for p in found.values() for note in p.notes)
    if workbook := found.get("cooperation_coded"):
        blocks.append(_erratum_7(workbook))
    return ReportSection("Data", blocks)


def _files(found: dict[str, Provenance]) -> Table:
    rows = [
        (SOURCES[DATA_SETS[name].source].citation, _ORIGINS[p.origin], p.file, p.sha256[:12])
        for name, p in found.items()
    ]
    return Table(pd.DataFrame(rows, columns=["Study", "Origin", "File", "SHA-256 begins"]))


def _erratum_7(workbook: Provenance) -> str:
    subject = "this simulated workbook" if workbook.simulated else "this workbook"
    if not workbook.text_columns:
        return f"Erratum 7 does not happen with {subject}: no covariate holds a text cell."
    return (
        f"Erratum 7 happens with {subject}. These covariates hold a text cell, so the chapter's "
        f"code passes them to Stan as ranks: {', '.join(workbook.text_columns)}. Our refit of that "
        "code does the same, and the corrected study does not."
    )
