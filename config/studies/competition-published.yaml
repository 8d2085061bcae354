# Table 9.1: the corrected study, with the departures of docs/errata.md put back.
title: Entering a tournament (the chapter's code)
based_on: competition-corrected.yaml
family: probit_approx  # erratum 2
preferences:
  r:
    # Erratum 1: the tenth cut-off is where the chapter's solver stops.
    cutoffs: [-1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.676180, 0.970581,
              1.368391, 3.42835]
    limits: [-999.999, 999.999]
explain_gap: null
