"""From a study and its sample to the Problem: designs, priors and what is reported."""
