"""The models of sentences, polarity and articles. `registry` names them, and is light to import."""
