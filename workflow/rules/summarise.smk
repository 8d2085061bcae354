# What each fit found.

TARGETS += fit_files(MAIN_STUDIES, *REPORTED, "people.csv", "summary.csv")


rule summarise:
    """Summarise a fit's draws. A fit that failed its diagnostics gets no summary."""
    input:
        record=FIT / "fit.json",
        draws=FIT / "posterior.nc",
        stamp=stamped(of_study(summarise_stamp)),
    output:
        summary=report(FIT / "summary.csv", category="Fits", labels={"study": "{study}"}),
    log:
        LOGS / "summarise" / "{study}.log",
    localrule: True
    script:
        "../scripts/summarise.py"
