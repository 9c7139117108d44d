"""A reader for each input format, and downloads."""
