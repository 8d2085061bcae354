title: "Undo erratum 6: no constant"
based_on: ../studies/trust_scale-published.yaml
intercept: null
priors:
  cut: normal(0, 5)
