# Section 9.1 as its text describes it, with the priors of section 9.6.1.
title: Entering a tournament (corrected)
data: ../../results/cleaned/competition.csv
id: id
formula: entered ~ r + female
family: probit
preferences:
  r:
    task: holt_laury
    column: task_h
    coding: safe_count
    safe: [200, 160]
    risky: [385, 10]
    dominated: keep
    reliability: 1  # the chapter takes the interval as the truth
    population:
      mean: female
priors:
  coefficients: normal(0, 1)
  means(r): normal(0, 1)
  sd(r): cauchy(0, 1)
explain_gap: female
