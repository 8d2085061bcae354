# Section 9.2 as its text describes it, with the priors of section 9.6.2.
title: First-round cooperation (corrected)
data: ../../results/cleaned/cooperation.csv
id: id
no_answer_codes: keep  # as the chapter's code does
formula: >-
  cooperated ~ r + delta + trusted + trustworthy + charity + dominant + best_response + fosd
  + plans_ahead + male
family: logit
random_effect: true
preferences:
  r:
    task: holt_laury
    column: n_risky
    coding: safe_count  # the chapter's reading: see erratum 8 in docs/errata.md
    safe: [20, 16]
    risky: [38.5, 1]
    dominated: keep
    reliability: 1  # the chapter takes the interval as the truth
    population:
      mean: "1"
  delta:
    task: time_list
    column: n_patient
    coding: later_count
    sooner: 18
    later: [18.09, 18.35, 18.52, 18.69, 19.04, 20.08, 21.12, 22.15, 23.19, 24.23]
    reliability: 1  # the chapter takes the interval as the truth
    population:
      scale: log
      mean: "1"
priors:
  coefficients: normal(0, 1)
  mean(r): normal(0.5, 0.1)
  mean(delta): normal(-4.944386, 0.1)  # log(0.05 / 365 * 52): see erratum 10
  sd(r): cauchy(0, 0.1)
  sd(delta): cauchy(0, 0.1)
  cor: lkj(2)
  sd(person): cauchy(0, 0.1)
effects:
  charity: derivative
