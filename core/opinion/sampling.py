"""The training sample of typed articles."""

import random
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from core.opinion.training_data import TypedArticle
from core.records.documents import ArticleType
from core.records.errors import MissingData
from core.text.copies import SentenceSet

ARTICLES_PER_TYPE = 2000
SENTENCES_PER_CLASS = 100_000
"""About what the paper's sample held. It keeps the n-gram models under 2 GB."""

NEEDS_TYPES = (
    "It needs several articles of opinion (editorial or letter) and of fact (news or business). "
    "Import articles that have a type."
)


def sample_by_type(types: Mapping[int, ArticleType], seed: int) -> list[int]:
    """The ids of up to 2,000 articles of each type, as in the paper."""
    chooser = random.Random(seed)
    chosen: list[int] = []
    for kind in ArticleType:
        ids = sorted(id for id in types if types[id] is kind)
        chosen += chooser.sample(ids, min(len(ids), ARTICLES_PER_TYPE))
    return sorted(chosen)


@dataclass(frozen=True)
class ArticleSample:
    articles: Sequence[TypedArticle]
    keeps_judged_articles: bool


def training_sample(
    articles: Sequence[TypedArticle], under_evaluation: Collection[str], seed: int
) -> ArticleSample:
    """Leave out each article that holds one of these sentences or a copy of one, then even up.

    Where that would cost a class most of its articles, only the sentences themselves go.
    """
    held_out = SentenceSet(under_evaluation)
    stripped, untouched = [], []
    for article in articles:
        others = [s for s in article.sentences if not under_evaluation or s.text not in held_out]
        stripped.append(replace(article, sentences=others))
        if len(others) == len(article.sentences):
            untouched.append(article)
    before, after = (Counter(a.is_opinion for a in each) for each in (articles, untouched))
    keeps_judged = any(2 * after[side] < before[side] for side in before)
    pool = stripped if keeps_judged else untouched
    kept = evened([a.is_opinion for a in pool], [len(a.sentences) for a in pool], seed)
    return ArticleSample([pool[row] for row in kept], keeps_judged)


def evened(is_opinion: Sequence[bool], sizes: Sequence[int], seed: int) -> list[int]:
    """Which articles to keep, so that the two classes are about the same size.

    At one to four, naive Bayes would call everything by the larger class.
    """
    totals = {False: 0, True: 0}
    for side, size in zip(is_opinion, sizes, strict=True):
        totals[side] += size
    if not all(totals.values()):
        raise MissingData(NEEDS_TYPES)
    room = dict.fromkeys(totals, min(*totals.values(), SENTENCES_PER_CLASS))
    kept = []
    for row in random.Random(seed).sample(range(len(sizes)), len(sizes)):
        if sizes[row] and room[is_opinion[row]] > 0:
            room[is_opinion[row]] -= sizes[row]
            kept.append(row)
    return sorted(kept)
