title: "Undo erratum 3: one prior for each element"
based_on: ../studies/cooperation-published.yaml
priors:
  mean(r): normal(0.5, 0.1)
  mean(delta): normal(-4.944386, 0.1)
  sd(r): cauchy(0, 0.1)
  sd(delta): cauchy(0, 0.1)
