# Whether the printed numbers come back, and the report for reviewers.

CLEAN_STAMPS = [clean_stamp(data_set) for data_set in RAW]
VERDICT_STAMP = stamp("verdict", PRINTED, CLEAN_STAMPS, fit_stamps(*catalogue.VERDICT_STUDIES))
VERIFY_STAMP = stamp("verify", VERDICT_STAMP)
REPORT_STAMP = stamp("report", VERDICT_STAMP, fit_stamps(*STUDIES))
SENSITIVITY_STAMP = stamp("sensitivity", REPORT_STAMP)

TARGETS += [RESULTS / "report.html", RESULTS / "verdict.csv", RESULTS / "verdict.txt"]
OTHER_OUTPUTS += [LOGS / "verdict.log", LOGS / "report.log"]
CLOSING |= {
    RESULTS / "verdict.txt": VERDICT_STAMP,
    RESULTS / "verified.txt": VERIFY_STAMP,
    RESULTS / "sensitivity.txt": SENSITIVITY_STAMP,
    RESULTS / "verdict.csv": VERDICT_STAMP,
    RESULTS / "report.html": REPORT_STAMP,
}


def sensitivity_is_current(wildcards):
    made = [*stamps_of(catalogue.SENSITIVITY, sample_stamp), describe_batch_stamp("_sensitivity")]
    files = fit_files(catalogue.SENSITIVITY, *FITTED)
    return all(stamp.is_done for stamp in made) and all(file.exists() for file in files)


rule verdict:
    """Compare every printed number with ours, or say why it could not be checked."""
    input:
        fit_files(catalogue.VERDICT_STUDIES, *FITTED, "summary.csv"),
        cleaned_files(RAW),
        ancient(PRINTED),
        stamp=stamped(VERDICT_STAMP),
    output:
        verdict=report(RESULTS / "verdict.csv", category="Verdict"),
        tally=RESULTS / "verdict.txt",
    log:
        LOGS / "verdict.log",
    localrule: True
    script:
        "../scripts/verdict.py"


rule verify:
    """Fail unless every comparable number was checked and agrees."""
    input:
        verdict=RESULTS / "verdict.csv",
        stamp=stamped(VERIFY_STAMP),
    output:
        verified=RESULTS / "verified.txt",
    log:
        LOGS / "verify.log",
    localrule: True
    script:
        "../scripts/verify.py"


rule report:
    """One offline page. It is built whatever else fails."""
    input:
        fit_files(MAIN_STUDIES, *REPORTED, "summary.csv"),
        cleaned_files(RAW),
        RESULTS / "verdict.csv",
        stamp=stamped(REPORT_STAMP),
    output:
        page=report(RESULTS / "report.html", category="Verdict"),
    log:
        LOGS / "report.log",
    benchmark:
        BENCHMARKS / "report.tsv"
    localrule: True
    params:
        sensitivity=sensitivity_is_current,
    script:
        "../scripts/report.py"


rule sensitivity:
    """Fit one erratum at a time, draw what each does to each effect, and add that to the report."""
    input:
        exhibit_files(SENSITIVITY_EXHIBITS),
        fit_files(catalogue.SENSITIVITY, *FITTED, "summary.csv"),
        page=RESULTS / "report.html",
        stamp=stamped(SENSITIVITY_STAMP),
    output:
        pointer=RESULTS / "sensitivity.txt",
    log:
        LOGS / "sensitivity.log",
    localrule: True
    script:
        "../scripts/sensitivity.py"
