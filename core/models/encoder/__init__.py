"""The `encoder` model: a pretrained transformer, adapted to tell opinion from fact."""
