title: "Reading 11: r not capped"
based_on: ../studies/trust_scale-corrected.yaml
preferences:
  r:
    limits: null
