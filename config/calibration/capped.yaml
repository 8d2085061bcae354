title: Linear, time list with a cap
formula: y ~ log(delta)
family: linear
preferences:
  delta:
    task: time_list
    column: patient
    coding: later_count
    sooner: 100
    later: [105, 115, 140]
    limits: [0, 1000]
priors:
  Intercept: normal(0, 1)
  log(delta): normal(1, 0.5)
  sigma: normal(1, 0.2)
  mean(delta): normal(-2, 0.4)
  sd(delta): normal(1.4, 0.2)
sampling: {ess: 200, chains: 2, seed: 5}
