"""Run some replications of one calibration study."""

from pathlib import Path

from prefreg_job import job

from prefreg.reporting.csv_files import write_csv
from prefreg.simulation.calibration import calibrate
from prefreg.study.schema import Study

with job(snakemake):
    study = Study.model_validate(snakemake.params.study_keys)
    replications = range(int(snakemake.wildcards.first), int(snakemake.wildcards.last) + 1)
    write_csv(calibrate(study, replications), Path(snakemake.output.rows), simulated=True)
