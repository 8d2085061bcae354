# From a study and its data to what the model fits.

OTHER_OUTPUTS += fit_files(STUDIES, *REPORTED, "notes.json", "choices.json", "problem.json")


rule intervals:
    """Select the sample, turn each choice into an interval, and set up the design and priors."""
    input:
        data=data_files,
        stamp=stamped_by_study(intervals_stamp),
    output:
        intervals=FIT / "intervals.csv",
        flow=FIT / "flow.csv",
        priors=FIT / "priors.csv",
        notes=FIT / "notes.json",
        sample=FIT / "sample.json",
        choices=FIT / "choices.json",
        problem=FIT / "problem.json",
    log:
        LOGS / "intervals" / "{study}.log",
    benchmark:
        BENCHMARKS / "intervals" / "{study}.tsv"
    priority: BEFORE_FITS
    localrule: True
    params:
        study_keys=of_study(
            lambda study: study.model_dump(mode="json", exclude={*PRESENTATION_KEYS, "sampling"})
        ),
        simulated=of_study(is_simulated),
        curves=not RAW,
    script:
        "../scripts/intervals.py"


for suffix, batch in BATCHES.items():

    rule:
        """Record the resolved studies. With a rule of its own, a new caption refits nothing."""
        name:
            f"describe{suffix}"
        input:
            notes=fit_files(batch, "notes.json"),
            stamp=stamped(describe_batch_stamp(suffix)),
        output:
            records=fit_files(batch, "study.json"),
        log:
            LOGS / "describe" / f"studies{suffix}.log",
        priority: BEFORE_FITS
        localrule: True
        threads: 0  # it need not wait for a fit to free a core
        params:
            studies=lambda wildcards, output: [
                (portable_keys(study), is_simulated(study))
                for study in (STUDIES[Path(record).parent.name] for record in output)
            ],
        script:
            "../scripts/describe.py"
