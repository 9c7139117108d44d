"""The steps that take a study from format 2 to format 3."""
