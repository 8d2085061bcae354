title: "Reading 8: N_risky counts risky choices"
based_on: ../studies/cooperation-corrected.yaml
preferences:
  r:
    coding: risky_count
