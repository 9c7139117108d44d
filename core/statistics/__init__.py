"""Estimates with their intervals, for any kind of label."""
