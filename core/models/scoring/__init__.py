"""Scoring a model against a gold standard, and comparing two."""
