title: Probit, careless stakes
formula: y ~ log(r)
family: probit
preferences:
  r: {task: gneezy_potters, column: invested, endowment: 10, multiple: 3, win_chance: 0.5}
priors:
  Intercept: normal(0.5, 0.3)
  log(r): normal(1, 0.5)
  mean(r): normal(-0.5, 0.15)
  sd(r): normal(0.4, 0.08)
  careless(r):lowest: beta(2, 20)
  careless(r):highest: beta(2, 20)
  careless(r):random: beta(2, 20)
sampling: {ess: 200, chains: 2, seed: 22}
