"""Fact, opinion and polarity classifiers (Yu and Hatzivassiloglou 2003)."""
