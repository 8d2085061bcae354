title: "Reading 10: prior at 5% a year"
based_on: ../studies/cooperation-corrected.yaml
priors:
  mean(delta): normal(-6.946976, 0.1)  # log(0.05 / 52)
