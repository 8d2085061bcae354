# Leaves out everyone who switches back.
title: Identifying as an environmentalist (switchers dropped)
based_on: shrum-mistakes.yaml
preferences:
  r:
    inconsistent: drop
