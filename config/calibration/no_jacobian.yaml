# Wrong on purpose, and fitted to the same data as capped.yaml: calibration must catch it.
title: The same, without the Jacobian
based_on: capped.yaml
preferences:
  delta:
    population: {jacobian: false}
