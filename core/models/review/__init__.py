"""Finding the sentences that a model gets wrong, reading them, and correcting them."""
