title: "δ depends on r, wealth $100"
based_on: cooperation-corrected-wealth_1.yaml
preferences:
  delta:
    wealth: 100
