"""A stand-in for the transformer, so that all else about the encoder is tested without PyTorch."""

import zlib
from functools import cache

import numpy as np

from core.models.encoder import adapter, base
from core.models.training_data import Embedder

WIDTH = 768


@cache
def _of_word(word):
    return np.random.default_rng(zlib.crc32(word.encode())).normal(scale=24, size=WIDTH)


def bags_of_words(texts):
    sums = [sum(map(_of_word, ["", *t.split()])) / (1 + len(t.split())) ** 0.5 for t in texts]
    return np.reshape(sums, (len(texts), WIDTH)).clip(-127, 127).astype(np.int8)


def stand_in(monkeypatch, edition="test"):
    """Return the list of every text that it goes on to read."""
    read = []

    def embed(texts, progress):
        progress("Reading", 0, len(texts))
        read.extend(texts)
        return bags_of_words(texts)

    monkeypatch.setattr(adapter, "embedder", lambda: Embedder(edition, WIDTH, embed))
    monkeypatch.setattr(base, "has_extra", lambda: True)
    monkeypatch.setattr(base, "has_base", lambda: True)
    return read
