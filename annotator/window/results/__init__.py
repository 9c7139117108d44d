"""The Results page: the papers' tables for this study, and the lexicon."""
