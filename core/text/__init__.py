"""Sentences, tokens, tags, copies, markup and the language of searches."""
