"""`encoder` and `multilingual`: pretrained transformers, under a head that learns the labels."""
