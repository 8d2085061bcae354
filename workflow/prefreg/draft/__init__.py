"""Drafts a study file from a data file."""
