"""Bringing text into a study, and finding it there."""
