"""The two front ends."""
