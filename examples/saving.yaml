# Two preferences in simulated data. The time list's bounds move with each person's r.
title: Patience, risk aversion and saving
data: data/saving.csv
formula: saves ~ r + log(delta)
family: logit
preferences:
  r:
    task: holt_laury
    column: safe_choices
    coding: safe_count
    safe: [200, 160]
    risky: [385, 10]
  delta:
    task: time_list
    column: later_choices
    coding: later_count
    sooner: 100
    later: [102, 105, 110, 115, 120, 130, 140, 160]
    risk: r
    wealth: 100  # in both tasks. The results depend on it, so try several values.
labels: {saves: Saves, r: Risk aversion, delta: Discount rate}
