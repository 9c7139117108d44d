"""The adapter and heads of the `encoder` model, and the script that fits them."""
