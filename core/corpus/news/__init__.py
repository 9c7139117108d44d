"""Readers of news databases' downloads, and of files that hold one article each."""
