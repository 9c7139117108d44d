"""Looking into a debate's graph, and asking what if."""
