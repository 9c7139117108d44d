"""The classifiers of Yu and Hatzivassiloglou (2003), and the default ones."""
