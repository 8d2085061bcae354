# The logit of section 9.3 as its text describes it, with the priors of section 9.6.3.
title: Saying that most people can be trusted (corrected)
data: ../../results/cleaned/trust.csv
id: id
no_answer_codes: keep  # as the chapter's code does
formula: trusts ~ r + degree + politics + male + age
family: logit
preferences:
  r:
    task: gneezy_potters
    column: invested
    endowment: 100
    multiple: 3
    win_chance: 0.5
    rounding: heaped_units
    careless: false
    limits: [-1000, 1000]  # see erratum 11 in docs/errata.md
    reliability: 1  # the chapter takes the interval as the truth
    population:
      distribution: student_t
      scale: identity
      mean: "1"
priors:
  coefficients: normal(0, 0.1)  # erratum 11 too
  r: normal(0, 1)
  mean(r): normal(0.5, 0.1)
  sd(r): normal(0, 1)
  df: normal(0, 1)
