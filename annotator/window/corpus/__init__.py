"""The Corpus page: searching, reading and measuring the articles and speeches."""
