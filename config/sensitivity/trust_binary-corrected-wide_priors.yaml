title: "Reading 11: coefficients normal(0, 1)"
based_on: ../studies/trust_binary-corrected.yaml
priors:
  coefficients: normal(0, 1)
