# `snakemake calibration`: simulation-based calibration of the studies in config/calibration.


include: "simulation.smk"


rule calibrate:
    """Draw parameters from a study's priors, simulate data, fit, and rank the true values."""
    input:
        program=RESULTS / "program.txt",
    output:
        rows=RESULTS / "calibration" / "{name}" / "{first}-{last}.csv",
    log:
        LOGS / "calibrate" / "{name}_{first}-{last}.log",
    benchmark:
        BENCHMARKS / "calibrate" / "{name}_{first}-{last}.tsv"
    conda:
        ENVIRONMENT
    resources:
        mem_mb=grows(1000),
        runtime=grows(15),
    params:
        study_keys=lambda wildcards: calibration_keys(wildcards.name),
    shell:
        STEP


rule calibration:
    """Test the ranks for uniformity, and give the coverage beside that of midpoint coding."""
    input:
        chunks=[
            RESULTS / "calibration" / name / f"{chunk}.csv"
            for name in CALIBRATION
            for chunk in chunks_of(SETTINGS.replications or 200)
        ],
    output:
        report(table_files("calibration", "calibration_by_quantity"), category="Calibration"),
        report(figure_files("calibration"), category="Calibration"),
        summary=RESULTS / "calibration" / "summary.txt",
    log:
        LOGS / "calibration.log",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        STEP
