"""Who supports a bill, by minimum cut (Burfoot 2008)."""
