title: Censored panel, Gneezy-Potters
id: id
random_effect: true
formula: y ~ r + treated + (1 | id)
family: interval
outcome: {censor_below: 0}
preferences:
  r:
    task: gneezy_potters
    column: invested
    endowment: 5
    multiple: 3
    win_chance: 0.5
    careless: false
    population: {scale: log}
priors:
  Intercept: normal(0, 0.4)
  r: normal(1, 0.5)
  treated: normal(0, 0.5)
  sigma: normal(1, 0.15)
  sd(person): normal(0.8, 0.15)
  mean(r): normal(-0.6, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 6}
