"""The study file: opening it, its transactions, its history and its migrations."""
