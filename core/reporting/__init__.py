"""Tables, plots and their wording, built from stored numbers."""
