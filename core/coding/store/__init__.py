"""The SQL of codebooks, rounds, judgments and packets."""
