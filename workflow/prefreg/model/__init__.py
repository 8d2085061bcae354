"""The joint model of preferences and outcomes, and its sampler."""
