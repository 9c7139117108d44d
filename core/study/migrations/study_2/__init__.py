"""The steps that take a study from format 1 to format 2."""
