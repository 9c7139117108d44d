"""The SQL of a study's history."""
