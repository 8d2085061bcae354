# The ordered logit of section 9.3: the same people, task and priors, and another question.
title: Trust on a scale of 0 to 10 (corrected)
based_on: trust_binary-corrected.yaml
formula: trust_score ~ r + degree + politics + male + age
family: ordered_logit
priors:
  cut: normal(0, 5)
