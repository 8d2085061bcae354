# A time list whose bounds move with each person's r. The data are simulated: write them with
#   ./run snakemake --cores 1 results/stand_in/DIK2016.xlsx
title: First-round cooperation, with utility curved in the time list too
data: {path: ../results/stand_in/DIK2016.xlsx, sheet: Elicitation Tasks, header_row: 2}
rounds: {path: ../results/stand_in/DIK2016.xlsx, sheet: RPD, header_row: 2}
id: SubjectID
rounds_id: Subject
keep:
  - data.Cohort != "Pilot"
  - Match > 5 and Round == 1
formula: Action ~ r + log(delta) + Male
family: logit
preferences:
  r:
    task: holt_laury
    column: N_risky
    coding: safe_count  # the chapter's reading: see erratum 8 in docs/errata.md
    safe: [20, 16]
    risky: [38.5, 1]
    dominated: keep
  delta:
    task: time_list
    column: N_patient
    coding: later_count
    sooner: 18
    later: [18.09, 18.35, 18.52, 18.69, 19.04, 20.08, 21.12, 22.15, 23.19, 24.23]
    risk: r
    wealth: 10  # dollars. The results depend on it, so try several values.
