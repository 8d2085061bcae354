title: "Undo erratum 1: no tenth cut-off"
based_on: ../studies/competition-published.yaml
preferences:
  r:
    cutoffs: null
    limits: null
