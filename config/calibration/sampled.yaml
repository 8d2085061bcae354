title: Approximate probit, three preferences
formula: y ~ a + log(b) + log(1 - c)
family: probit_approx
preferences:
  a: {task: interval, lower: a_low, upper: a_high}
  b: {task: time_list, column: patient, coding: later_count, sooner: 1, later: [1.3, 1.7, 2.4, 4]}
  c: {task: bret, column: boxes, boxes: 6, careless: false}
priors:
  Intercept: normal(0, 0.4)
  a: normal(0.5, 0.4)
  log(b): normal(0, 0.4)
  log(1 - c): normal(0, 0.4)
  mean(a): normal(0, 0.3)
  mean(b): normal(0, 0.3)
  mean(c): normal(0, 0.3)
  sd(a): normal(1, 0.15)
  sd(b): normal(1, 0.15)
  sd(c): normal(1, 0.15)
  cor: lkj(4)
sampling: {ess: 200, chains: 2, seed: 7, method: sampled}
