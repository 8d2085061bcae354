# Table 9.3: the corrected study, with the departure of docs/errata.md put back.
title: Saying that most people can be trusted (the chapter's code)
based_on: trust_binary-corrected.yaml
effects:
  male: {from: 1, to: observed}  # erratum 5
