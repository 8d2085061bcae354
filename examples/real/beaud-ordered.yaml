# The same regressors, with trust on a scale from 0 to 10.
title: Trust on a scale from 0 to 10
based_on: beaud-logit.yaml
formula: confiance_autres_general ~ log(1 - r) + study_level + politique + male + age
family: ordered_logit
