"""What evaluators do: from a codebook, through rounds and merges, to agreement and standards."""
