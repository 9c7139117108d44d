"""The steps that take a packet from format 1 to format 2."""
