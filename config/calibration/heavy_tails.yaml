title: Ordered logit, bomb task, Student-t
formula: y ~ log(1 - r)
family: ordered_logit
outcome: {levels: [1, 2, 3]}
preferences:
  r:
    task: bret
    column: boxes
    boxes: 10
    careless: false
    population: {distribution: student_t}
priors:
  log(1 - r): normal(1, 0.5)
  cut: normal(0, 1)
  mean(r): normal(-0.3, 0.3)
  sd(r): normal(0.7, 0.15)
  df: normal(7, 1.5)
sampling: {ess: 200, chains: 2, seed: 3}
