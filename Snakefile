# Rebuilds the chapter's results, or fits the study files given as `--config studies=[...]`.

import sys
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

HERE = Path(workflow.snakefile).absolute().parent
sys.path.insert(0, str(HERE / "workflow"))


configfile: str(HERE / "config" / "config.yaml")


report: "workflow/report/description.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/stamps.smk"
include: "workflow/rules/precision.smk"
include: "workflow/rules/intervals.smk"
include: "workflow/rules/sample.smk"
include: "workflow/rules/summarise.smk"
include: "workflow/rules/calibration.smk"


if SETTINGS.plan:

    include: "workflow/rules/plan.smk"

elif SETTINGS.studies:

    include: "workflow/rules/own_studies.smk"

else:

    include: "workflow/rules/clean.smk"
    include: "workflow/rules/exhibits.smk"
    include: "workflow/rules/audit.smk"


rule all:
    default_target: True
    input:
        TARGETS,


include: "workflow/rules/run.smk"
