title: Bracketed share, time bounds that move with r
formula: y ~ r + log(delta)
family: interval
outcome: {lower: y_low, upper: y_high, response: share}
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count, chances: [0.4, 0.5, 0.6]}
  delta:
    task: time_list
    column: patient
    coding: later_count
    sooner: 2
    later: [2.3, 2.8]
    risk: r
    wealth: 2
priors:
  Intercept: normal(0.5, 0.4)
  r: normal(0, 0.3)
  log(delta): normal(0.5, 0.3)
  sigma: normal(1, 0.15)
  mean(r): normal(0.8, 0.3)
  mean(delta): normal(-1.7, 0.3)
  sd(r): normal(1, 0.15)
  sd(delta): normal(0.8, 0.1)
  cor: lkj(8)
sampling: {ess: 200, chains: 2, seed: 8}
