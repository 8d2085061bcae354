based_on: insurance.yaml
title: Interaction
formula: buys ~ r*subsidy + female + age
effects_by: subsidy
contrasts:
  Slope under the subsidy: r + r:subsidy
table:
  fold: {Age and gender: [age, female]}
