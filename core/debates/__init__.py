"""Debates and their speakers: reading them, predicting who supports a bill, and asking what-if."""
