# From a study and its data to what the model fits.

OTHER_OUTPUTS += fit_files(STUDIES, *REPORTED, "notes.json", "choices.json", "problem.json")


rule intervals:
    """Select the sample, turn each choice into an interval, and set up the design and priors."""
    input:
        data=data_files,
        stamp=stamped(of_study(intervals_stamp)),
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
    params:
        study_keys=of_study(
            lambda study: study.model_dump(mode="json", exclude={"title", "sampling"})
        ),
        simulated=of_study(is_simulated),
    script:
        "../scripts/intervals.py"


rule describe:
    """Record the resolved study. It has a rule of its own so that a new caption refits nothing."""
    input:
        notes=FIT / "notes.json",
        stamp=stamped(of_study(describe_stamp)),
    output:
        record=FIT / "study.json",
    log:
        LOGS / "describe" / "{study}.log",
    localrule: True
    params:
        study_keys=of_study(portable_keys),
        simulated=of_study(is_simulated),
    script:
        "../scripts/describe.py"
