# The tutorial's study, on a simulated survey export: do the risk averse buy more insurance?
title: Baseline
data: data/insurance.csv
derive:
  buys: Q2 == "Yes"
  subsidy: arm == "subsidy"
  female: Q3 == "Woman"
  age: Q4
formula: buys ~ r + subsidy
family: logit
preferences:
  r:
    task: holt_laury
    columns: [Q1_1, Q1_2, Q1_3, Q1_4, Q1_5, Q1_6, Q1_7, Q1_8, Q1_9, Q1_10]
    codes: {safe: Lottery A, risky: Lottery B}
    inconsistent: mistakes
labels:
  buys: Buys insurance
  r: Risk aversion
  subsidy: Subsidy
  subsidy=0: Full price
  subsidy=1: Subsidised
  female: Female
  age: Age
table:
  caption: Risk aversion and the demand for insurance
