"""Gold standards: deriving them, settling disagreements, and publishing them."""
