title: "δ depends on r, wealth $10"
based_on: cooperation-corrected-wealth_1.yaml
preferences:
  delta:
    wealth: 10
