title: Linear panel, a list with errors and careless stakes as two measures
id: id
random_effect: true
formula: y ~ r + treated + (1 | id)
family: linear
preferences:
  r:
    measures:
      list:
        task: holt_laury
        chances: [0.4, 0.6, 0.8, 1]
        columns: [q1, q2, q3, q4]
        codes: {safe: 1, risky: 0}
        inconsistent: mistakes
      stake: {task: gneezy_potters, column: invested, endowment: 10, multiple: 3, win_chance: 0.5}
priors:
  Intercept: normal(0, 0.4)
  r: normal(0.8, 0.3)
  treated: normal(0, 0.5)
  sigma: normal(1, 0.12)
  sd(person): normal(0.8, 0.12)
  mean(r): normal(0.4, 0.15)
  sd(r): normal(0.6, 0.08)
  noise(r,list): normal(0.25, 0.04)
  error_scale(r,list): normal(0.2, 0.04)
  careless(r,list):random: beta(2, 20)
  shift(r,stake): normal(-0.9, 0.15)
  loading(r,stake): normal(0.9, 0.12)
  noise(r,stake): normal(0.3, 0.05)
  careless(r,stake):lowest: beta(2, 30)
  careless(r,stake):highest: beta(2, 30)
  careless(r,stake):random: beta(2, 30)
sampling: {ess: 200, chains: 2, seed: 24}
