"""The Review page: debates on the left, sentences on the right."""
