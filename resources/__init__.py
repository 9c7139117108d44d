"""Data that ships with Aisle, read through importlib.resources."""
