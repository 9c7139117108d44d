"""The editor of the codebook, which the Study page opens."""
