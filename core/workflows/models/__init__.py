"""Listing and removing a study's models, and adding a user's own from a table."""
