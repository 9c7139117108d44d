"""Exact answers to "what if": margins, tipping points and curves, and the edits that ask."""
