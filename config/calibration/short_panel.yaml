title: Binary panel, Holt-Laury
id: id
random_effect: true
formula: y ~ r + treated + (1 | id)
family: logit
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
priors:
  Intercept: normal(0, 0.5)
  r: normal(0, 1)
  treated: normal(0, 0.7)
  sd(person): normal(0.8, 0.3)
  mean(r): normal(0.4, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 9}
