title: Linear panel with correlated personal slopes, Holt-Laury
id: id
random_effect: true
formula: y ~ r*price + (1 + price | id)
family: linear
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
priors:
  Intercept: normal(0, 0.5)
  r: normal(1, 0.5)
  price: normal(0, 0.5)
  r:price: normal(0, 0.5)
  sigma: normal(1, 0.15)
  sd(person): normal(0.8, 0.3)
  sd(person):price: normal(0.6, 0.3)
  cor(person): lkj(2)
  mean(r): normal(0.3, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 22}
