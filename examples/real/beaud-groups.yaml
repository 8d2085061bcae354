# Does risk preference matter differently for men, and how much of their gap in trust is due to it?
title: Trust and risk preference, by gender
based_on: beaud-logit.yaml
formula: confiance_autres ~ log(1 - r) * male + study_level + politique + age
effects_by: male
explain_gap: male
