"""Any table in, and any table or figure out."""
