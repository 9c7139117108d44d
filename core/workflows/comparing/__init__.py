"""Comparing two models of sentences, articles or speakers by a paired test."""
