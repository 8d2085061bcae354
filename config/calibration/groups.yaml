title: Probit with r:female, Holt-Laury
formula: y ~ r*female
family: probit
effects_by: female
explain_gap: female
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
priors:
  Intercept: normal(-0.3, 0.4)
  r: normal(1, 0.5)
  female: normal(0, 0.4)
  r:female: normal(0, 0.5)
  mean(r): normal(0.3, 0.2)
  mean(r):female: normal(0.2, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 1}
