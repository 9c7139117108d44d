"""Predicting, scoring and exporting stance, and asking what-if of a debate's graph."""
