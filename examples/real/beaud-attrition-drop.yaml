# The usual treatment of attrition, for comparison.
title: Trust, with a third of the task answers hidden (people dropped)
based_on: beaud-attrition.yaml
preferences:
  r:
    missing: drop
