title: Linear, two preferences, from a list of stated reliability and from careless stakes
formula: y ~ log(r) + log(delta)
family: linear
preferences:
  r: {task: gneezy_potters, column: invested, endowment: 6, multiple: 3, win_chance: 0.5}
  delta:
    task: time_list
    column: patient
    coding: later_count
    sooner: 2
    later: [2.2, 2.4, 2.8]
    reliability: 0.7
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
