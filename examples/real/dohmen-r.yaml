# The same list in units of r. The first row offers a sure 0, which no preference would take.
title: Risk aversion and stated willingness to take risks
data: ../../../shared/real/dohmen/data.csv
formula: r ~ risk_attitude + female + age + height
preferences:
  r:
    task: certainty_equivalent
    column: r1safe
    coding: switch_row
    lottery: {300: 0.5, 0: 0.5}
    sure: [0, 10, ..., 190]
    dominated: keep
