"""Articles and their sentences: reading them, searching them and finding their copies."""
