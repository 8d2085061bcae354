"""The replication's report. Every number and finding in it comes from the results."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import pandas as pd

from prefreg.chapter import catalogue
from prefreg.chapter import verdict as verdicts
from prefreg.chapter.additions import ADDITIONS
from prefreg.chapter.beside_printed import beside_printed
from prefreg.chapter.claims import CLAIMS
from prefreg.chapter.conclusions import conclusion, task_conclusion
from prefreg.chapter.data_section import data_section
from prefreg.chapter.errata import DOUBTS, ERRATA
from prefreg.chapter.figures import effect_densities, stake_curve
from prefreg.chapter.layouts import LAYOUT_OF, TABLE_OF, TITLES, WORDS, explained
from prefreg.chapter.sensitivity import sensitivity_table
from prefreg.chapter.tables import side_by_side_table
from prefreg.chapter.versions import Versions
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
from prefreg.reporting.report.page import write_report
from prefreg.reporting.style import png_bytes
from prefreg.reporting.table import Table

_TONES: dict[str, Tone] = {verdicts.AGREES: "good", verdicts.DIFFERS: "bad"}
_TERMS = (
    "“Printed” is the chapter's page. “The chapter's code” is our refit of the model that its "
    "programs state. “Corrected” is our fit of the model that its text describes."
)
_RULE = [
    "An estimate agrees if it is within print rounding plus "
    f"{verdicts.MONTE_CARLO_ERRORS} Monte Carlo errors of the two runs. Counts must be equal. "
    "What describes a sampler's run, such as R-hat, is not compared.",
    "The tolerance runs from a table's most tightly held number to its most loosely held, each in "
    "posterior SDs of its row. Under “snakemake verify” we sample for longer, so that our own "
    "Monte Carlo error does not dominate it.",
]


def write_audit(results: Path, page: Path, sensitivity: bool = False) -> None:
    """Write report.html. `sensitivity` says that those fits are built and current."""
    fits = {name: load_fit(results / "fits" / name, WORDS) for name in catalogue.STUDIES}
    opening = sections(results, fits, sensitivity)
    write_report(page, fits.values(), catalogue.TITLE, opening, subtitle=catalogue.SOURCE)


def sections(results: Path, fits: Mapping[str, Fit], sensitivity: bool) -> list[ReportSection]:
    """What comes before the sections on single studies."""
    variants = {n: load_fit(results / "fits" / n) for n in catalogue.SENSITIVITY if sensitivity}
    versions = {
        example: Versions(example, fits[f"{example}-published"], fits[f"{example}-corrected"])
        for example in TABLE_OF
    }
    verdict = verdicts.read_verdict(results / "verdict.csv")
    findings = [conclusion(c, versions[c.example], verdict, variants) for c in CLAIMS]
    findings.append(task_conclusion(versions["trust_binary"], verdict))
    return [
        _verdict(verdict),
        ReportSection("The chapter's conclusions", findings),
        _beside_printed(verdict),
        _corrections(versions, verdict),
        _sensitivity(fits, variants),
        _additions(fits),
        data_section(results),
    ]


def _verdict(verdict: pd.DataFrame) -> ReportSection:
    tone = _TONES.get(verdicts.overall(verdict), "warn")
    words = {
        verdicts.AGREES: "Agree",
        verdicts.DIFFERS: "Differ",
        verdicts.NOT_CHECKED: "Not checked",
    }
    rows = []
    exhibit = verdict["exhibit"].map(TITLES).mask(verdict["statistic"] == "count", "Samples")
    for title, lines in verdict.groupby(exhibit, sort=False):
        counts = {heading: (lines["verdict"] == word).sum() for word, heading in words.items()}
        sds = lines["allowed_sds"].dropna()
        tolerance = f"{sds.min():.2f}–{sds.max():.2f}" if len(sds) else ""
        rows.append({"Printed in": title, **counts, "Tolerance (SDs)": tolerance})
    simulated = bool((verdict["data"] == SIMULATED).any())
    return ReportSection(
        "Verdict",
        [
            Callout(verdicts.headline(verdict), verdicts.head_count(verdict), tone),
            Table(pd.DataFrame(rows), simulated=simulated, figures=["Tolerance (SDs)"]),
            Details("What “agrees”, “printed” and “corrected” mean", [*_RULE, _TERMS]),
        ],
    )


def _beside_printed(verdict: pd.DataFrame) -> ReportSection:
    blocks: list[Block] = [_TERMS]
    for _, lines in verdict.groupby("exhibit", sort=False):
        table = beside_printed(lines)
        frame = table.frame.assign(term=table.frame["term"].map(explained))
        blocks.append(Details(table.caption, [replace(table, frame=frame, caption="")]))
    caption = "The risk aversion at which each stake is best."
    picture = Picture(png_bytes(stake_curve()), caption)
    blocks.append(Details("Figure 9.2 uses no data, and has no numbers to compare.", [picture]))
    return ReportSection("Printed beside ours", blocks)


def _corrections(versions: Mapping[str, Versions], verdict: pd.DataFrame) -> ReportSection:
    blocks: list[Block] = []
    for example, pair in versions.items():
        table, layout = TABLE_OF[example], LAYOUT_OF[example]
        blocks.append(Heading(f"{TITLES[table]}: {layout.subject}"))
        blocks += [f"Erratum {number}. {ERRATA[number]}" for number in layout.errata]
        passed = [fit for fit in pair.by_name.values() if not fit.record.failure]
        if len(passed) < 2:
            blocks.append("One of the two fits has no estimates, so there is nothing to compare.")
        else:
            blocks += _comparison(pair, verdict[verdict["exhibit"] == table])
        if example == "cooperation" and passed:
            picture = png_bytes(effect_densities(passed), passed[0].study.simulated)
            caption = "Figure 9.1 from our fits: densities of the marginal effects on cooperation."
            blocks.append(Picture(picture, caption))
    return ReportSection("What the corrections change", blocks)


def _comparison(pair: Versions, lines: pd.DataFrame) -> list[Block]:
    simulated, scope = pair.code.study.simulated, ""
    if simulated:
        scope = f"This is on {SIMULATED}."
    elif verdicts.overall(lines) == verdicts.DIFFERS:
        scope = "The table does not come back, so this describes our fits and not the printed ones."
    # Table 9.2's dummies have their effects in the same units.
    estimates = pair.forest_lines()
    dummies = [line for line in estimates if line.group.endswith("(D)")]
    groups = {False: [line for line in estimates if line not in dummies], True: dummies}
    digits = LAYOUT_OF[pair.example].digits
    plots = [Forest(own, "", simulated, shared, digits) for shared, own in groups.items() if own]
    table = side_by_side_table(pair)
    frame = table.frame.assign(term=table.frame["term"].map(explained))
    return [
        Callout("What moves", " ".join([pair.what_changes(), *pair.sample_notes(), scope]).strip()),
        Details("Every row, drawn", plots),
        Details("Every row, as a table", [replace(table, frame=frame)]),
    ]


def _sensitivity(fits: Mapping[str, Fit], variants: Mapping[str, Fit]) -> ReportSection:
    blocks: list[Block] = ["Both versions follow the chapter on four doubtful readings."]
    blocks += [f"Reading {number}. {doubt}" for number, doubt in DOUBTS.items()]
    if not variants:
        blocks.append(
            "The alternatives have not been fitted to these data. “snakemake sensitivity” fits "
            "them, undoes one erratum at a time, and adds the results here."
        )
    for example in TABLE_OF if variants else ():
        studies = catalogue.SENSITIVITY_FIGURES[f"sensitivity_{example}"]
        table = sensitivity_table([{**fits, **variants}[name] for name in studies])
        summary = f"{TITLES[TABLE_OF[example]]} under each alternative"
        columns = {k: v for k, v in (table.columns or {}).items() if k not in ("example", "term")}
        parts: list[Block] = [
            Details(str(term), [replace(table, frame=rows, caption="", notes=[], columns=columns)])
            for term, rows in table.frame.groupby("term", sort=False)
        ]
        blocks.append(Details(summary, [" ".join(table.notes), *parts]))
    return ReportSection("Doubtful readings and sensitivity", blocks)


def _additions(fits: Mapping[str, Fit]) -> ReportSection:
    blocks: list[Block] = []
    for name, build in ADDITIONS.items():
        fit = fits[catalogue.TABLES[name][0]]
        if reason := verdicts.why_no_estimates(fit):
            blocks.append(f"There is no table {name}: {reason}.")
        else:
            table = build(fit)
            blocks.append(Details(table.caption, [replace(table, caption="")]))
    return ReportSection("What the chapter leaves out", blocks)
