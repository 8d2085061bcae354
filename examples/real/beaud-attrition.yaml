# Attrition, staged so that the full answer is known from beaud-logit: the task answers of people
# born in a year divisible by 3 are hidden. `missing: keep` uses their outcome and covariates all
# the same, which assumes that, given those, lacking an answer says nothing about r.
title: Trust, with a third of the task answers hidden (people kept)
based_on: beaud-logit.yaml
derive:
  boxes_seen: ifelse(year_of_birth % 3 == 0, NA, bret_boxes_collected)
preferences:
  r:
    column: boxes_seen
    missing: keep
