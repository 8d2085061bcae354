# Counts each person's safe choices, wherever in the list they were made.
title: Identifying as an environmentalist (safe choices counted)
based_on: shrum-mistakes.yaml
preferences:
  r:
    inconsistent: count
