"""The coefficients of the `starter` model, and the script that fits them."""
