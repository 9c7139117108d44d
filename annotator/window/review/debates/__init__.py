"""The left side of Review: a debate's graph, its what-if controls, and the words behind it."""
