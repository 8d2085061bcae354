# Our reconstruction of a model that section 9.6.1 fits, but neither lists nor reports.
title: Share of points put in the tournament (our reconstruction)
based_on: competition-corrected.yaml
data: ../../results/cleaned/competition_intensive.csv
formula: share ~ r + female
family: interval
outcome:
  lower: logit_lower
  upper: logit_upper
  response: share
priors:
  sigma: cauchy(0, 1)  # the chapter gives the scale; the shape is that of its prior on sd(r)
