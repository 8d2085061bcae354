title: "δ depends on r, wealth $1"
based_on: ../studies/cooperation-corrected.yaml
preferences:
  delta:
    risk: r
    wealth: 1
