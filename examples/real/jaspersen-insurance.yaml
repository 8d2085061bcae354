# Two lists as measures of r, and a list of mixed gambles for loss aversion.
# Data: Jaspersen, Ragin and Sydnor (2022), "Predicting insurance demand from risk attitudes";
# data/MainAllWide_merged.dta in github.com/MarcRagin/PredictingInsDemand at 474ec9d.
title: Insurance cover, risk aversion and loss aversion
data: ../../../shared/real/jaspersen/data.csv
id: person
formula: avgcoins ~ r + log(loss) + female + age
family: linear
preferences:
  r:
    measures:
      sure:
        task: holt_laury
        column: ce_nsafe
        coding: safe_count
        safe: [2, 2]
        risky: &risky [[2.5, 4.5, 4.75, 5, 5.5, ..., 7, 8, 9, 10, 12, 15, 20, 30, 60], 1]
        chances: 0.2
        dominated: keep
      lottery:
        task: holt_laury
        column: uc1_nsafe
        coding: safe_count
        safe: [2.5, 2]
        risky: *risky
        chances: 0.2
        dominated: keep
  loss:
    task: loss_aversion
    column: la_nsafe
    coding: safe_count
    gain: 5
    loss: 2
    safe_gain: 0.5
    safe_loss: 0.2
    chances: [0, 0.05, ..., 1]
    dominated: keep
