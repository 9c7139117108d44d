"""A study's imports and merges. Undoing one is in `undoing`, which is slower to load."""

from core.study.history import history

__all__ = ["history"]
