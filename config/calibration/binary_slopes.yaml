title: Probit panel with the default personal slopes, Holt-Laury
id: id
random_effect: true
formula: y ~ r + price
family: probit
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
priors:
  Intercept: normal(-0.3, 0.4)
  r: normal(1, 0.5)
  price: normal(0, 0.5)
  sd(person): normal(0.6, 0.2)
  sd(person):price: normal(0, 0.6)
  mean(r): normal(0.3, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 23}
