"""The study's models in a list, and adding a user's own."""
