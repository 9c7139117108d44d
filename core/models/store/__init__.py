"""The SQL of runs, predictions and corrections."""
