# All 60 rounds, from a second file. Repeated ids give each grower a random effect.
title: Share of the harvest sold at the certain price
based_on: pitts-participants.yaml
rounds: ../../../shared/real/pitts/master_reduced.dta
formula: share ~ r + extra2 + female + edad + ya_member + cosecha + C(game)
family: interval
outcome:
  censor_below: 0
  censor_above: 1
  response: censored
