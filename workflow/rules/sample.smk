# The Stan program, and the fits.

OTHER_OUTPUTS += [RESULTS / "program.txt", LOGS / "compile.log", *fit_files(STUDIES, "people.csv")]
DRAWS = {"record": FIT / "fit.json", "draws": FIT / "posterior.nc", "people": FIT / "people.csv"}


rule compile:
    """Put the compiled program in the user's cache, unless it is there already."""
    input:
        stamp=stamped(COMPILE_STAMP),
    output:
        record=RESULTS / "program.txt",
    log:
        LOGS / "compile.log",
    benchmark:
        BENCHMARKS / "compile.tsv"
    priority: BEFORE_FITS + 1
    resources:
        mem_mb=grows(3000),
        runtime=grows(15),
    script:
        "../scripts/compile.py"


rule sample:
    """Fit one study and run its measurement checks. fit.json says if it fails its diagnostics."""
    input:
        data=data_files,
        problem=FIT / "problem.json",
        choices=FIT / "choices.json",
        program=RESULTS / "program.txt",
        stamp=stamped_by_study(sample_stamp),
    output:
        **DRAWS,
        assessment=FIT / "measurement.json",
    log:
        LOGS / "sample" / "{study}.log",
    benchmark:
        BENCHMARKS / "sample" / "{study}.tsv"
    wildcard_constraints:
        study=one_of(MAIN_STUDIES),
    priority: of_study(lambda study: len(study.preferences))
    # Many studies keep the cores busy best with one each.
    threads: of_study(lambda study: max(1, study.sampling.chains // len(STUDIES)))
    resources:
        mem_mb=grows(1000, per_input_mb=100),
        runtime=grows(30, per_input_mb=10),
    params:
        sampling=of_study(lambda study: study.sampling.model_dump()),
        simulated=of_study(is_simulated),
    script:
        "../scripts/sample.py"


# A sensitivity study needs no measurement checks.
use rule sample as sample_variant with:
    output:
        **DRAWS,
    wildcard_constraints:
        study=one_of(study for study in STUDIES if study not in MAIN_STUDIES),
