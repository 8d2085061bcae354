"""Formulas and filters, read without running any of their text."""
