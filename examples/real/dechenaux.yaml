# The list's payoffs are not in the data, so the preference is the row at which people switch.
title: Bids in contests, and the switching row of a risk list
based_on: dechenaux-no-preference.yaml
recode:
  RiskLineSwitchToB: {-1: null}
derive:
  row_before: RiskLineSwitchToB - 1
formula: x ~ row + all_pay + alpha + Type + Period + (1 | sessionid)
preferences:
  row: {task: interval, lower: row_before, upper: RiskLineSwitchToB, missing: keep}
