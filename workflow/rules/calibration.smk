# `snakemake calibration`: simulation-based calibration of the studies in config/calibration.

from functools import cache

CALIBRATION = {file.stem: file for file in sorted((ROOT / "config" / "calibration").glob("*.yaml"))}
CHUNK = 25  # replications in one job


def chunks_of(replications):
    """Ranges such as 26-50. Asking for more replications later reuses the full ones."""
    starts = range(1, replications + 1, CHUNK)
    return [f"{first}-{min(first + CHUNK - 1, replications)}" for first in starts]


def simulated_keys(study):
    sampling = SETTINGS.sampling(study.sampling)
    return portable_keys(study.model_copy(update={"sampling": sampling}), without=["title"])


@cache
def calibration_keys(name):
    from prefreg.study.load import load_study

    return simulated_keys(load_study(CALIBRATION[name]))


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
