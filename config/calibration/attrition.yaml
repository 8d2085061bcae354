title: Ordered probit, Eckel-Grossman, attrition
formula: y ~ r + female
family: ordered_probit
outcome: {levels: [1, 2, 3, 4]}
preferences:
  r:
    task: eckel_grossman
    column: gamble
    gambles: [[28, 28], [24, 36], [20, 44], [16, 52], [12, 60]]
    missing: keep
priors:
  r: normal(0.7, 0.3)
  female: normal(0, 0.5)
  cut: normal(0.8, 1)
  mean(r): normal(1, 0.3)
  mean(r):female: normal(0.2, 0.3)
  sd(r): normal(1, 0.2)
sampling: {ess: 200, chains: 2, seed: 4}
