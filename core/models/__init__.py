"""Models of sentences and articles: their contract, their runs, their scores and their errors."""
