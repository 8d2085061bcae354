# A Holt-Laury list with one column for each row, in which some people switch back.
# Data: Shrum and Travis (2022), doi:10.1002/aepp.13304; the Qualtrics export
# data/DRIR_Experiment_October+17%2C+2017_15.11.csv in github.com/tshrum/rain-index-insurance-simulation.
title: Identifying as an environmentalist (mistakes)
data: ../../../shared/real/shrum/survey.csv
recode:
  Q172: {Other: null}  # two people, too few for a coefficient of their own
derive:
  environmentalist: Q204 == "Yes"
  female: Q172 == "Female"
  age: Q174
formula: environmentalist ~ r + female + age
family: logit
preferences:
  r:
    task: holt_laury
    columns: [Q122, Q123, Q124, Q125, Q126, Q127, Q128, Q129, Q130]
    codes: {safe: Lottery A, risky: Lottery B}
    rows: 9  # the standard list without its last row
    inconsistent: mistakes
