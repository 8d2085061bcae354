"""The sections with which the replication's report opens. Their numbers come from the results."""

from pathlib import Path

import pandas as pd

from prefreg.chapter import verdict as verdicts
from prefreg.chapter.additions import ADDITIONS
from prefreg.chapter.catalogue import EXAMPLES, STUDIES, TABLES
from prefreg.chapter.cleaners.cooperation import COVARIATES
from prefreg.chapter.conclusions import CONCLUSIONS, both_versions, judge, what_changes
from prefreg.chapter.errata import ERRATA
from prefreg.chapter.figures import effect_densities, stake_curve
from prefreg.chapter.layouts import LAYOUTS
from prefreg.chapter.provenance import Provenance, read_provenance
from prefreg.chapter.sources import DATA_SETS, MARKER, SOURCES
from prefreg.chapter.tables import side_by_side_table
from prefreg.reporting.csv_files import read_csv
from prefreg.reporting.fitted import Fit, load_fit
from prefreg.reporting.records import SIMULATED
from prefreg.reporting.report.blocks import (
    Block,
    Callout,
    Details,
    Forest,
    Heading,
    Picture,
    ReportSection,
    Tone,
)
from prefreg.reporting.style import png_bytes
from prefreg.reporting.table import Table

_ORIGINS = {
    "real": "supplied as the authors' file",
    "marked": f"{SIMULATED}: its folder holds a file named {MARKER}",
    "stand_in": f"{SIMULATED}: a stand-in made from the published estimates",
}
_EXHIBIT_TITLES = {name: f"Table {layout.number}" for name, layout in LAYOUTS.items()} | {
    "probability_positive": "Under Figure 9.1",
    "sample_cooperation": "Sample of example 2",
    "sample_trust": "Sample of example 3",
}
_SHOWN_DATA_SETS = ("competition", "competition_intensive", "cooperation_coded", "trust")


def sections(results: Path) -> list[ReportSection]:
    """Verdict, provenance, conclusions, published against corrected, and additions."""
    fits = {name: load_fit(results / "fits" / name) for name in STUDIES}
    provenance = {name: read_provenance(results, name) for name in _SHOWN_DATA_SETS}
    return [
        _verdict(verdicts.read_verdict(results / "verdict.csv"), fits),
        _provenance(results, provenance),
        _conclusions(fits),
        _published_against_corrected(fits),
        _additions(fits),
    ]


def _verdict(verdict: pd.DataFrame, fits: dict[str, Fit]) -> ReportSection:
    words = verdict["verdict"]
    simulated = bool((verdict["data"] == SIMULATED).any())
    tone: Tone = "warn"
    if (words == verdicts.DIFFERS).any():
        title, tone = "Some printed numbers do not come back", "bad"
    elif not (words == verdicts.NOT_CHECKED).any():
        title, tone = "The printed numbers come back", "good"
    elif (words == verdicts.AGREES).any():
        title = "The printed numbers are only partly checked"
    else:
        title = "The printed numbers have not been checked"
    blocks: list[Block] = [Callout(title, verdicts.tally(verdict), tone)]
    if failed := [name for name, fit in fits.items() if fit.record.failure]:
        blocks.append(Callout("Fits that failed", ", ".join(failed), "bad"))

    kinds = [verdicts.AGREES, verdicts.DIFFERS, verdicts.NOT_CHECKED, verdicts.NOT_COMPARABLE]
    counts = pd.crosstab(verdict["exhibit"], words)
    counts = counts.reindex(index=verdict["exhibit"].unique(), columns=kinds, fill_value=0)
    counts = counts.rename(index=_EXHIBIT_TITLES)
    rule = (
        "A number agrees if it is within print rounding plus "
        f"{verdicts.MONTE_CARLO_ERRORS} Monte Carlo errors of the two runs; counts must be equal. "
        "Statistics that describe a sampler's run are not comparable."
    )
    headings = {name: name.capitalize() for name in ("exhibit", *kinds)}
    blocks.append(Table(counts.reset_index(), "Printed numbers", [rule], simulated, headings))
    shown = ["exhibit", "term", "statistic", "printed", "ours", "allowed", "verdict"]

    def listing(rows: pd.DataFrame, caption: str) -> Table:
        columns = {name: name.capitalize() for name in shown}
        return Table(rows, caption, [], simulated, columns, digits=4, figures=["printed"])

    if (words == verdicts.DIFFERS).any():
        blocks.append(listing(verdict[words == verdicts.DIFFERS], "The numbers that differ"))
    blocks.append(Details("Every printed number", [listing(verdict, "verdict.csv")]))
    return ReportSection("Verdict", blocks)


def _provenance(results: Path, provenance: dict[str, Provenance]) -> ReportSection:
    files = pd.DataFrame(
        (SOURCES[DATA_SETS[name].source].citation, _ORIGINS[p.origin], p.file, p.sha256[:12])
        for name, p in provenance.items()
    ).set_axis(["Study", "Origin", "File", "SHA-256 begins"], axis="columns")
    blocks: list[Block] = [Table(files, "Raw files")]
    wanted = dict.fromkeys(DATA_SETS[name].source for name, p in provenance.items() if p.simulated)
    if wanted:
        places = "; ".join(f"{SOURCES[key].citation} from {SOURCES[key].where}" for key in wanted)
        advice = f"Get the data of {places}. Put them in data/raw (see data/README.md), and rerun."
        blocks.append(Details("Where to get the real files", [advice]))
    blocks += _cleaning(results, provenance)
    blocks += [f"{p.file}: {note}" for p in provenance.values() for note in p.notes]
    workbook = provenance["cooperation_coded"]
    subject = "this simulated workbook" if workbook.simulated else "this workbook"
    if workbook.text_columns:
        blocks.append(
            f"Erratum 7 happens with {subject}: {len(workbook.text_columns)} of the "
            f"{len(COVARIATES)} covariates ({', '.join(workbook.text_columns)}) hold a text cell, "
            "so the chapter's code passes them to Stan as ranks. The published fit does the same, "
            "and the corrected fit uses the numbers."
        )
    else:
        blocks.append(f"Erratum 7 does not happen with {subject}: no covariate holds a text cell.")
    return ReportSection("Data", blocks)


def _versions(fits: dict[str, Fit], example: str) -> tuple[Fit, Fit]:
    return fits[f"{example}-published"], fits[f"{example}-corrected"]


def _conclusions(fits: dict[str, Fit]) -> ReportSection:
    blocks: list[Block] = [
        "Each conclusion that the chapter draws is tested on the model as its code has it "
        "(published) and as its text has it (corrected). The next section lists the differences."
    ]
    if any(fit.study.simulated for fit in fits.values()):
        blocks.append(f"A test on {SIMULATED} says nothing about the authors' data.")
    for conclusion in CONCLUSIONS:
        published, corrected = _versions(fits, conclusion.example)
        fate, evidence = judge(conclusion, published, corrected)
        tone: Tone = "good" if fate == "survives" else "warn"
        finding = f"It {fate}. {evidence}"
        if published.study.simulated:
            finding, tone = f"On {SIMULATED}, it {fate}. {evidence}", "plain"
        blocks.append(Callout(conclusion.claim, finding, tone))
    trust = fits["trust_binary-corrected"]
    if trust.assessment:
        check = f"Our check, on {SIMULATED}:" if trust.study.simulated else "Our check:"
        title = "The investment task may measure risk aversion too poorly"
        blocks.append(Callout(title, f"{check} {trust.assessment.verdict}"))
    return ReportSection("Which conclusions survive", blocks)


def _published_against_corrected(fits: dict[str, Fit]) -> ReportSection:
    blocks: list[Block] = []
    for table, example in EXAMPLES.items():
        versions = _versions(fits, example)
        passed = [fit for fit in versions if not fit.record.failure]
        blocks.append(Heading(f"Table {LAYOUTS[table].number}"))
        blocks += [f"Erratum {number}. {ERRATA[number]}" for number in LAYOUTS[table].errata]
        if len(passed) < len(versions):
            blocks.append("A fit failed, so there is nothing to compare.")
        else:
            numbers = side_by_side_table(table, *versions)
            notes = [note for note in numbers.notes[1:] if note not in LAYOUTS[table].notes]
            caption = " ".join([f"{LAYOUTS[table].subject}.", *notes])
            blocks += [
                what_changes(example, *versions),
                Forest(both_versions(example, *versions), caption, numbers.simulated),
                Details("The same as a table", [numbers]),
            ]
        if example == "cooperation" and passed:
            picture = png_bytes(effect_densities(passed), passed[0].study.simulated)
            caption = "Figure 9.1: posterior densities of the marginal effects on cooperation."
            blocks.append(Picture(picture, caption))
    caption = "Figure 9.2: the risk aversion at which each stake is best. It uses no data."
    blocks.append(Picture(png_bytes(stake_curve()), caption))
    return ReportSection("Published against corrected", blocks)


def _additions(fits: dict[str, Fit]) -> ReportSection:
    blocks: list[Block] = []
    for name, build in ADDITIONS.items():
        fit = fits[TABLES[name][0]]
        if fit.record.failure:
            blocks.append(f"There is no table {name}: the fit of {fit.study.name} failed.")
        else:
            table = build(fit)
            blocks.append(Details(table.caption, [table]) if len(table.frame) > 20 else table)
    return ReportSection("What the chapter leaves out", blocks)


def _cleaning(results: Path, provenance: dict[str, Provenance]) -> list[Details]:
    headings = {"step": "Step", "dropped": "Dropped", "remaining": "Remaining"}
    blocks = []
    for name, record in provenance.items():
        flow = read_csv(results / "cleaned" / f"{name}.flow.csv", ["step"])
        table = Table(flow, "Rows dropped by each step", [], record.simulated, headings)
        blocks.append(Details(f"Cleaning {record.file}", [table]))
    return blocks
