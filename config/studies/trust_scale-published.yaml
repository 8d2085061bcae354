# Table 9.4: the corrected study, with the departure of docs/errata.md put back.
title: Trust on a scale of 0 to 10 (the chapter's code)
based_on: trust_scale-corrected.yaml
intercept: true  # erratum 6
priors:
  cut: flat  # erratum 6
