# Table 9.2: the corrected study, with the departures of docs/errata.md put back.
title: First-round cooperation (the chapter's code)
based_on: cooperation-corrected.yaml
data: ../../results/cleaned/cooperation_coded.csv  # erratum 7
preferences:
  r:
    # Erratum 1: the tenth cut-off is where the chapter's solver stops.
    cutoffs: [-1.71282, -0.946837, -0.486575, -0.142632, 0.146363, 0.411456, 0.676180, 0.970581,
              1.368391, 5.32786]
    limits: [-999.999, 999.999]
  delta:  # erratum 4
    limits: [0, 999.999]
    population:
      jacobian: false
priors:  # erratum 3: each is the product of the two priors that were meant for one element each
  mean(r): &both_means normal(-2.222193, 0.07071068)
  mean(delta): *both_means
  sd(r): &both_scales student_t(3, 0, 0.05773503)
  sd(delta): *both_scales
effects:  # erratum 7: 0 against 1, even where the codes are 1 and 2
  trusted: &zero_to_one {from: 0, to: 1}
  trustworthy: *zero_to_one
  dominant: *zero_to_one
  best_response: *zero_to_one
  fosd: *zero_to_one
  plans_ahead: *zero_to_one
  male: *zero_to_one
