title: Logit, Holt-Laury with errors near indifference and people who answer at random
formula: y ~ r
family: logit
preferences:
  r:
    task: holt_laury
    chances: [0.2, 0.4, 0.6, 0.8, 1]
    columns: [q1, q2, q3, q4, q5]
    codes: {safe: 1, risky: 0}
    inconsistent: mistakes
priors:
  Intercept: normal(-0.5, 0.5)
  r: normal(2, 1)
  mean(r): normal(0.3, 0.2)
  sd(r): normal(0.6, 0.1)
  error_scale(r): normal(0.25, 0.06)
  careless(r):random: beta(3, 15)
sampling: {ess: 200, chains: 2, seed: 2}
