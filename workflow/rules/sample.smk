# The Stan program, and the fits.


rule compile:
    """Put the compiled program in the user's cache, unless it is there already."""
    input:
        after=before_compiling,
    output:
        record=RESULTS / "program.txt",
    log:
        LOGS / "compile.log",
    benchmark:
        BENCHMARKS / "compile.tsv"
    priority: 2
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(3000),
        runtime=grows(15),
    params:
        program=PROGRAM,
    shell:
        STEP


rule sample:
    """Fit one study. A fit that fails or crashes says so in fit.json."""
    input:
        problem=FIT / "problem.json",
        data=data_files,
        program=RESULTS / "program.txt",
        after=before_sampling,
    output:
        record=FIT / "fit.json",
        draws=FIT / "posterior.nc",
        people=FIT / "people.csv",
    log:
        LOGS / "sample" / "{study}.log",
    benchmark:
        BENCHMARKS / "sample" / "{study}.tsv"
    priority: 1
    conda:
        ENVIRONMENT
    threads: chains_at_once
    resources:
        mem_mb=grows(1000, per_input_mb=100),
        runtime=grows(15, per_input_mb=10),
    params:
        sampling=sampling_of,
        simulated=is_simulated,
    shell:
        STEP
