"""Reading returned work, and deciding whose it is and which version counts."""
