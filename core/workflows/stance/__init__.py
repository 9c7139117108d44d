"""Predicting, scoring and exporting stance in debates."""
