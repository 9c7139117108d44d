"""The plain values that all parts share. Standard library only."""
