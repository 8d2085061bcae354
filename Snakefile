# Rebuilds the chapter's results, or fits the study files given as `--config studies=[...]`.

import sys

sys.path.insert(0, f"{workflow.basedir}/workflow")


configfile: f"{workflow.basedir}/config/config.yaml"


include: "workflow/rules/common.smk"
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
        [] if SETTINGS.plan else RESULTS / "report.html",
        EXHIBITS,
        fit_files(MAIN_STUDIES, "summary.csv"),


onstart:
    SUPERVISOR.start()
