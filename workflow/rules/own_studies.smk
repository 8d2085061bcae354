# Tables, figures and the report for users' own studies.

COMPARISONS = table_files("side_by_side", "loo") if len(STUDIES) > 1 else []
EXHIBITS = [
    *table_files(*(f"estimates_{study}" for study in STUDIES)),
    *figure_files(*(f"effects_{study}" for study in STUDIES)),
    *COMPARISONS,
]


rule estimates:
    """A study's table of estimates, and its effects as the terminal shows them."""
    input:
        fit_files(["{study}"], *FITTED, "flow.csv"),
    output:
        report(table_files("estimates_{study}"), category="Tables"),
        effects=FIT / "effects.txt",
    log:
        LOGS / "estimates" / "{study}.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule forest:
    """A study's effects, beside those that the usual shortcuts give."""
    input:
        fit_files(["{study}"], *FITTED, "measurement.json"),
    output:
        report(figure_files("effects_{study}"), category="Figures"),
    log:
        LOGS / "forest" / "{study}.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule compare:
    """The regressions side by side, and LOO where they are comparable."""
    input:
        fit_files(STUDIES, *FITTED, "problem.json"),
    output:
        report(table_files("side_by_side", "loo"), category="Tables"),
    log:
        LOGS / "compare.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        studies=MAIN_STUDIES,
    shell:
        STEP


rule own_report:
    """One offline page. It is built even if a fit fails."""
    input:
        fit_files(STUDIES, *REPORTED),
        COMPARISONS,
    output:
        page=report(RESULTS / "report.html", category="Report"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        studies=MAIN_STUDIES,
    shell:
        STEP
