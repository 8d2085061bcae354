title: "Degree dummies, normal(0, 1)"
based_on: trust_binary-corrected-wide_priors.yaml
formula: trusts ~ r + C(degree) + politics + male + age
