title: Linear, a list and a survey item that some people lack
formula: y ~ r
family: linear
preferences:
  r:
    measures:
      list: {task: holt_laury, column: safe, coding: safe_count}
      item: {task: survey, column: willing, range: [0, 10]}
    missing: keep
priors:
  Intercept: normal(0, 0.5)
  r: normal(1, 0.3)
  sigma: normal(0.8, 0.1)
  mean(r): normal(0.3, 0.15)
  sd(r): normal(0.6, 0.08)
  noise(r,list): normal(0.35, 0.06)
  shift(r,item): normal(6, 0.5)
  loading(r,item): normal(-3, 0.4)
  noise(r,item): normal(1.2, 0.2)
sampling: {ess: 200, chains: 2, seed: 21}
