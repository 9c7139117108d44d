"""Promises of the product as a whole: it survives, installs and does what its manual says."""
