title: Some stakes are careless
based_on: ../studies/trust_scale-corrected.yaml
preferences:
  r:
    careless: true
