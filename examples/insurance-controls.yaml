based_on: insurance.yaml
title: Controls
formula: buys ~ r + subsidy + female + age
