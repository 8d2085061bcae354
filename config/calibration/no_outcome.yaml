title: The preference as the outcome, in sessions and three waves, bomb task
id: id
random_effect: true
formula: r ~ treated + bonus + (1 | session) + (1 | id)
preferences:
  r: {task: bret, column: boxes, careless: false}
priors:
  mean(r): normal(-0.3, 0.3)
  mean(r):treated: normal(0, 0.3)
  mean(r):bonus: normal(0, 0.3)
  sd(r|session): normal(0, 0.3)
  sd(r|person): normal(0.3, 0.1)
  sd(r): normal(0.4, 0.1)
sampling: {ess: 200, chains: 2, seed: 24}
