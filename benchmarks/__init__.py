"""Aisle's speed against the tools that people use today."""
