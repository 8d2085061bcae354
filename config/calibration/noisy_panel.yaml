title: Linear panel, a list with errors and a stated reliability
id: id
random_effect: true
formula: y ~ r + treated + (1 | id)
family: linear
preferences:
  r:
    task: holt_laury
    chances: [0.3, 0.5, 0.7, 1]
    columns: [q1, q2, q3, q4]
    codes: {safe: 1, risky: 0}
    inconsistent: mistakes
    reliability: 0.7
priors:
  Intercept: normal(0, 0.4)
  r: normal(0.8, 0.4)
  treated: normal(0, 0.5)
  sigma: normal(1, 0.12)
  sd(person): normal(0.8, 0.12)
  mean(r): normal(0.3, 0.15)
  sd(r): normal(0.6, 0.08)
  error_scale(r): normal(0.25, 0.05)
  careless(r):random: beta(2, 20)
sampling: {ess: 200, chains: 2, seed: 24}
