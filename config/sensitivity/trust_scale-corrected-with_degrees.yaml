title: "Degree dummies, normal(0, 1)"
based_on: trust_scale-corrected-wide_priors.yaml
formula: trust_score ~ r + C(degree) + politics + male + age
