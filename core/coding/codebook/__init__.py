"""The labels that evaluators choose from, and the guidelines that explain them."""
