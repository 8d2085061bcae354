title: Linear, an exact time list beside careless stakes of stated reliability
formula: y ~ log(r) + log(delta)
family: linear
preferences:
  r:
    task: gneezy_potters
    column: invested
    endowment: 6
    multiple: 3
    win_chance: 0.5
    reliability: 0.6
  delta:
    task: time_list
    column: patient
    coding: later_count
    sooner: 2
    later: [2.1, 2.15, 2.2, 2.3, 2.4, 2.6, 2.8, 3.2, 3.6]
    population: {scale: log}
priors:
  Intercept: normal(1, 0.4)
  log(r): normal(0.5, 0.3)
  log(delta): normal(0.5, 0.3)
  sigma: normal(1, 0.12)
  mean(r): normal(-0.5, 0.15)
  mean(delta): normal(-1.6, 0.2)
  sd(r): normal(0.4, 0.06)
  sd(delta): normal(0.6, 0.08)
  cor: lkj(8)
  careless(r):lowest: beta(2, 20)
  careless(r):highest: beta(2, 20)
  careless(r):random: beta(2, 20)
sampling: {ess: 200, chains: 2, seed: 23}
