"""The SQL of the findings that are kept for the report."""
