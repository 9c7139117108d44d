"""Sentences, tokens, tags, chunks and WordNet."""
