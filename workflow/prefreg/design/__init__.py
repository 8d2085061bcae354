"""From a study and its sample to the numbers that the model fits."""
