# Tables, figures and the report for users' own studies.


def paper_tables(*names):
    return [*table_files(*names), *(RESULTS / "tables" / f"{name}.docx" for name in names)]


def paper_figures(*names):
    return [*figure_files(*names), *(RESULTS / "figures" / f"{name}.csv" for name in names)]


TABLES = paper_tables(*(f"estimates_{study}" for study in STUDIES))
FIGURES = paper_figures(*(f"effects_{study}" for study in STUDIES))
for name, study in STUDIES.items():
    if study.preferences:
        FIGURES += paper_figures(f"distribution_{name}")
    if study.preferences and study.family:
        FIGURES += paper_figures(f"predicted_{name}")
COMPARED = paper_tables("side_by_side", "population", "loo"), paper_figures("coefficients")
COMPARISONS = [file for files in COMPARED for file in files]
if len(STUDIES) > 1:
    TABLES += COMPARED[0]
    FIGURES += COMPARED[1]
EFFECTS = fit_files(STUDIES, "effects.txt")
REPORT_STAMP = stamp("own_report", fit_stamps(*STUDIES))

TARGETS += [RESULTS / "report.html", *TABLES, *FIGURES, *EFFECTS]
OTHER_OUTPUTS += [LOGS / "report.log"]
CLOSING |= dict.fromkeys([*EFFECTS, RESULTS / "report.html"], REPORT_STAMP)


def report_title(wildcards):
    first, *others = STUDIES.values()
    return f"{len(STUDIES)} studies" if others else first.title or first.name


rule own_report:
    """Each study's table and figure, the comparisons, and one page, built whatever else fails."""
    input:
        fit_files(STUDIES, *REPORTED, "problem.json"),
        stamp=stamped(REPORT_STAMP),
    output:
        report(TABLES, category="Tables"),
        report(FIGURES, category="Figures"),
        EFFECTS,
        page=report(RESULTS / "report.html", category="Report"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    priority: 1
    localrule: True
    params:
        studies=MAIN_STUDIES,
        title=report_title,
    script:
        "../scripts/own_report.py"
