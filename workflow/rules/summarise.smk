# What each fit found.

TARGETS += fit_files(MAIN_STUDIES, *REPORTED, "people.csv", "summary.csv")


for suffix, batch in BATCHES.items():
    contrasts = [STUDIES[study].contrasts for study in batch]

    rule:
        """Summarise each fit's draws. A fit that failed its diagnostics gets no summary."""
        name:
            f"summarise{suffix}"
        input:
            fit_files(batch, "fit.json", "posterior.nc"),
            stamp=stamped(
                stamp(f"summarise/studies{suffix}", stamps_of(batch, sample_stamp), contrasts)
            ),
        output:
            [
                report(summary, category="Fits", labels={"study": summary.parent.name})
                for summary in fit_files(batch, "summary.csv")
            ],
        log:
            LOGS / "summarise" / f"studies{suffix}.log",
        localrule: True
        params:
            contrasts=lambda wildcards, contrasts=contrasts: contrasts,
        script:
            "../scripts/summarise.py"
