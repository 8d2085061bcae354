"""Experiments with a known truth: to calibrate the model, and to plan a study."""
