"""Sampling, blocks, agreement and gold standards."""
