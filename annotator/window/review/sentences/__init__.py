"""The right side of the Review page: the list of sentences, and the one that is chosen."""
