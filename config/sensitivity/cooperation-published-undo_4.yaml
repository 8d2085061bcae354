title: "Undo erratum 4: log-normal δ, no cap"
based_on: ../studies/cooperation-published.yaml
preferences:
  delta:
    limits: null
    population:
      jacobian: true
