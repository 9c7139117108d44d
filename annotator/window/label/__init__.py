"""Labelling, blind: a page of a study, and all that a packet shows."""
