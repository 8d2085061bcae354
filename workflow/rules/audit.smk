# Whether the printed numbers come back, and the report for reviewers.


rule verdict:
    """Compare every printed number with ours."""
    input:
        fit_files(catalogue.VERDICT_STUDIES, *FITTED),
        cleaned_files(RAW, "csv", "flow.csv", "json"),
        ancient(ROOT / "data" / "printed.csv"),
    output:
        verdict=report(RESULTS / "verdict.csv", category="Verdict"),
    log:
        LOGS / "verdict.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule verify:
    """Fail unless every comparable number was checked and agrees."""
    input:
        verdict=RESULTS / "verdict.csv",
    output:
        verified=RESULTS / "verified.txt",
    log:
        LOGS / "verify.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule report:
    """One offline page. It is built even if a fit fails."""
    input:
        fit_files(MAIN_STUDIES, *REPORTED),
        cleaned_files(RAW, "csv", "flow.csv", "json"),
        RESULTS / "verdict.csv",
    output:
        page=report(RESULTS / "report.html", category="Verdict"),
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
