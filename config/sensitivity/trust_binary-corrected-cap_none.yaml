title: "Reading 11: r not capped"
based_on: ../studies/trust_binary-corrected.yaml
preferences:
  r:
    limits: null
