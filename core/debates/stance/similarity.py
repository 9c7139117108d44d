"""Speeches that use the same words around the bill. Nothing here is trained."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from heapq import nlargest
from itertools import islice

import numpy as np
from sklearn.feature_extraction.text import TfidfTransformer

from core.debates.debate import Debate
from core.debates.graph import Pair, Similarity, pair
from core.debates.stance.examples import classified
from core.debates.stance.linear import is_telling
from core.debates.stance.ngrams import Tokens, count_ngrams

WINDOW = 15
DEVIATIONS = 4
TERMS_SHOWN = 8

MOST_COMPARED = 1000
"""The most speeches compared in a debate. Those that say least about the bill are left out."""


@dataclass(frozen=True)
class SimilarSpeeches:
    compared: Sequence[str]
    """The speaker of each speech that names the bill."""
    kept: Sequence[Pair]
    """The speakers of each pair of speeches that is alike enough."""
    links: tuple[Similarity, ...]
    """The same, added up for each pair of speakers."""


def similar_speeches(debate: Debate, bill_words: Sequence[str]) -> SimilarSpeeches:
    phrases = [_bare(words.lower().split()) for words in bill_words]
    windows = [(each.speaker, _around(each.tokens, phrases)) for each in classified(debate)]
    windows = nlargest(MOST_COMPARED, (it for it in windows if it[1]), key=lambda it: len(it[1]))
    speakers = [speaker for speaker, _ in windows]
    _, numbers = np.unique(speakers, return_inverse=True)
    is_compared = np.triu(numbers[:, np.newaxis] != numbers)
    if is_compared.sum() < 2:
        return SimilarSpeeches(speakers, (), ())

    counts = count_ngrams([[window] for _, window in windows], longest=1)
    vectors = TfidfTransformer().fit_transform(counts.matrix)
    cosines = (vectors @ vectors.T).toarray()
    threshold = DEVIATIONS * cosines[is_compared].std(ddof=1)
    ones, others = np.nonzero(is_compared & (cosines > threshold))
    kept = [pair(speakers[one], speakers[other]) for one, other in zip(ones, others, strict=True)]

    products = vectors[ones].multiply(vectors[others])
    shared: dict[Pair, Counter[int]] = {}
    for ends, start, end in zip(kept, products.indptr, products.indptr[1:], strict=False):
        columns, terms = products.indices[start:end].tolist(), products.data[start:end].tolist()
        shared.setdefault(ends, Counter()).update(dict(zip(columns, terms, strict=True)))
    links = []
    for ends, terms in shared.items():
        names = (counts.name(column) for column, _ in terms.most_common())
        telling = tuple(islice(filter(is_telling, names), TERMS_SHOWN))
        links.append(Similarity(ends, terms.total(), telling))
    return SimilarSpeeches(speakers, kept, tuple(links))


def _around(tokens: Tokens, phrases: Sequence[list[str]]) -> list[str]:
    bare = _bare(tokens)
    near: set[int] = set()
    for phrase in filter(None, phrases):
        for start in (place for place, token in enumerate(bare) if token == phrase[0]):
            end = start + len(phrase)
            if bare[start:end] == phrase:
                near.update(range(max(start - WINDOW, 0), min(end + WINDOW, len(tokens))))
    return [tokens[place] for place in sorted(near)]


def _bare(tokens: Tokens) -> list[str]:
    """ConVote spells "h.r." both with its last full stop and apart from it."""
    return [token.rstrip(".") for token in tokens]
