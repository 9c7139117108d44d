"""Folds, so that nothing is predicted by a model that saw it, its document or a copy of it."""

from collections.abc import Hashable, Sequence

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from core.text.fingerprints import fingerprint

SENTENCE_FOLDS = 10
ARTICLE_FOLDS = 5


def folds_by_document(sentences: Sequence[tuple[Hashable, str]], seed: int) -> list[int]:
    """A fold for each (document, text). Documents that share a sentence share a fold.

    A fold follows from its first document alone, so that new labels don't deal the old ones anew.
    """
    first_of_document: dict[Hashable, int] = {}
    first_copy: dict[str, int] = {}
    links = [
        (row, first)
        for row, (document, text) in enumerate(sentences)
        for first in (
            first_of_document.setdefault(document, row),
            first_copy.setdefault(fingerprint(text), row),
        )
    ]
    if not links:
        return []
    graph = coo_array((np.ones(len(links)), np.transpose(links)), shape=(len(sentences),) * 2)
    _, groups = connected_components(graph, directed=False)
    _, firsts = np.unique(groups, return_index=True)
    folds = [int(fingerprint(f"{seed} in {sentences[row][0]}"), 16) for row in firsts]
    return [folds[group] % SENTENCE_FOLDS for group in groups]


def folds_by_class(texts: Sequence[str], classes: Sequence[bool], seed: int) -> list[int]:
    """A fold for each article, with the classes spread evenly and copies kept together."""
    keys = [fingerprint(f"{seed} in {text}") for text in texts]
    dealt = sorted(set(zip(classes, keys, strict=True)))
    folds = {key: turn % ARTICLE_FOLDS for turn, (_, key) in enumerate(dealt)}
    return [folds[key] for key in keys]
