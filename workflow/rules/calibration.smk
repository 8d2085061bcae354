# `snakemake calibration`: simulation-based calibration of the studies in config/calibration.


include: "simulation.smk"


CALIBRATION_TABLES = table_files("calibration", "calibration_by_quantity")
CALIBRATION_CHUNKS = chunks_of(SETTINGS.replications or 200)
CALIBRATE_STAMPS = {
    name: stamp(f"calibrate/{name}", COMPILE_STAMP, calibration_keys(name)) for name in CALIBRATION
}
CALIBRATION_STAMP = stamp("calibration", CALIBRATE_STAMPS, CALIBRATION_CHUNKS)

OTHER_OUTPUTS += CALIBRATION_TABLES + figure_files("calibration")
CLOSING[RESULTS / "calibration" / "summary.txt"] = CALIBRATION_STAMP


rule calibrate:
    """Draw parameters from a study's priors, simulate data, fit, and rank the true values."""
    input:
        program=RESULTS / "program.txt",
        stamp=stamped(CALIBRATE_STAMPS, by="name"),
    output:
        rows=RESULTS / "calibration" / "{name}" / "{first}-{last}.csv",
    log:
        LOGS / "calibrate" / "{name}_{first}-{last}.log",
    benchmark:
        BENCHMARKS / "calibrate" / "{name}_{first}-{last}.tsv"
    wildcard_constraints:
        name=one_of(CALIBRATION),
    resources:
        mem_mb=grows(1000),
        runtime=grows(15),
    params:
        study_keys=lambda wildcards: calibration_keys(wildcards.name),
    script:
        "../scripts/calibrate.py"


rule calibration:
    """Test the ranks for uniformity, and give the coverage beside that of midpoint coding."""
    input:
        chunks=[
            RESULTS / "calibration" / name / f"{chunk}.csv"
            for name in CALIBRATION
            for chunk in CALIBRATION_CHUNKS
        ],
        stamp=stamped(CALIBRATION_STAMP),
    output:
        report(CALIBRATION_TABLES, category="Calibration"),
        report(figure_files("calibration"), category="Calibration"),
        summary=RESULTS / "calibration" / "summary.txt",
    log:
        LOGS / "calibration.log",
    localrule: True
    params:
        results=RESULTS,
    script:
        "../scripts/calibration.py"
