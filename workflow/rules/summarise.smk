# What each fit found, and how far its measurement can be trusted.


rule summarise:
    """Summarise a fit's draws. This is the job that fails if the fit did."""
    input:
        record=FIT / "fit.json",
        draws=FIT / "posterior.nc",
    output:
        summary=report(FIT / "summary.csv", category="Fits", labels={"study": "{study}"}),
    log:
        LOGS / "summarise" / "{study}.log",
    retries: 0
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP


rule measurement:
    """Refit without the outcome and with the usual shortcuts, and scale the priors."""
    input:
        problem=FIT / "problem.json",
        choices=FIT / "choices.json",
        record=FIT / "fit.json",
        draws=FIT / "posterior.nc",
        people=FIT / "people.csv",
    output:
        assessment=FIT / "measurement.json",
    log:
        LOGS / "measurement" / "{study}.log",
    benchmark:
        BENCHMARKS / "measurement" / "{study}.tsv"
    conda:
        ENVIRONMENT
    threads: chains_at_once
    resources:
        mem_mb=grows(1000, per_input_mb=30),
        runtime=grows(15, per_input_mb=1),
    params:
        sampling=sampling_of,
    shell:
        STEP
