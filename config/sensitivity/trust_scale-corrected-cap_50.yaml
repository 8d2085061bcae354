title: "Reading 11: r capped at ±50"
based_on: ../studies/trust_scale-corrected.yaml
preferences:
  r:
    limits: [-50, 50]  # a stake of 1 token needs r up to 46
