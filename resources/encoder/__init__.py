"""`encoder`'s adapter and heads, both encoders' scales, and the script that fits them."""
