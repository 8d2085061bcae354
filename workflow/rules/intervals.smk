# From a study and its data to what the model fits.


rule intervals:
    """Select the sample, turn each choice into an interval, and set up the design and priors."""
    input:
        data=data_files,
    output:
        intervals=FIT / "intervals.csv",
        flow=FIT / "flow.csv",
        priors=FIT / "priors.csv",
        notes=FIT / "notes.json",
        choices=FIT / "choices.json",
        problem=FIT / "problem.json",
    log:
        LOGS / "intervals" / "{study}.log",
    benchmark:
        BENCHMARKS / "intervals" / "{study}.tsv"
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study_keys=lambda wildcards: portable_keys(
            STUDIES[wildcards.study], without=["title", "sampling"]
        ),
        simulated=is_simulated,
    shell:
        STEP


rule describe:
    """Record the resolved study. It has a rule of its own so that a new caption refits nothing."""
    input:
        notes=FIT / "notes.json",
    output:
        record=FIT / "study.json",
    log:
        LOGS / "describe" / "{study}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        study_keys=lambda wildcards: portable_keys(STUDIES[wildcards.study]),
        simulated=is_simulated,
    shell:
        STEP
