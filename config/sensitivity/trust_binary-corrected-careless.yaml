title: Some stakes are careless
based_on: ../studies/trust_binary-corrected.yaml
preferences:
  r:
    careless: true
