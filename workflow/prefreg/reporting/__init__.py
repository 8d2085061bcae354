"""Summaries, tables, figures and the report."""
