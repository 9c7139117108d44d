"""The SQL of documents, sentences and searches."""
