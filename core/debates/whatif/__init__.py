"""Exact answers to "what if": a scenario's edits, and its margins, tipping points and curves."""
