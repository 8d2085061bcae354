"""Regression on preferences that a task only bounds."""
