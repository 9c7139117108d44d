"""The steps that take a packet from format 2 to format 3."""
