"""Predicting, evaluating and explaining opinion. The entry modules are light to import."""
