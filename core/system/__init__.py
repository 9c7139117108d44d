"""Files, processes and Aisle's own folder."""
