title: Logit with matching groups in sessions, Holt-Laury
formula: y ~ r + bonus + (1 | session/group)
family: logit
preferences:
  r: {task: holt_laury, column: safe, coding: safe_count}
priors:
  Intercept: normal(-0.5, 0.4)
  r: normal(1, 0.5)
  bonus: normal(0, 0.7)
  sd(session): normal(0, 0.8)
  sd(session:group): normal(0, 0.8)
  mean(r): normal(0.3, 0.2)
  mean(r):bonus: normal(0, 0.2)
  sd(r|session): normal(0, 0.2)
  sd(r): normal(0.5, 0.1)
sampling: {ess: 200, chains: 2, seed: 21}
