"""The paper's naive Bayes on sentences that inherit their article's class, single and multiple."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.sparse import csr_array
from scipy.special import expit

from core.base.progress import Progress
from core.models.contract import Pruning
from core.models.opinion.features import FeatureCounts, added_by
from core.models.opinion.paper import PaperClassifier
from core.models.training_data import TaggedSentence, TrainingData, folds_by_class
from core.statistics.bootstrap import Floats, Mask

_NO_FOLD = -1


@dataclass(frozen=True)
class Weights:
    """Log-odds of opinion, for each feature of each block."""

    blocks: list[Floats]
    prior: float

    def log_odds(self, blocks: Sequence[csr_array]) -> Floats:
        parts = [block @ weights for block, weights in zip(blocks, self.blocks, strict=True)]
        return np.asarray(self.prior + sum(parts))


def train(blocks: Sequence[csr_array], is_opinion: Mask, kept: Mask) -> Weights:
    """Fit multinomial naive Bayes to the kept sentences, with add-one smoothing."""
    opinions, facts = kept & is_opinion, kept & ~is_opinion
    counts = [(block.T @ opinions, block.T @ facts) for block in blocks]
    seen = [of_opinion + of_fact > 0 for of_opinion, of_fact in counts]
    vocabulary = max(sum(map(np.count_nonzero, seen)), 1)
    opinion_total, fact_total = np.sum([[o.sum(), f.sum()] for o, f in counts], axis=0) + vocabulary
    weights = [
        is_seen * np.log((of_opinion + 1) / (of_fact + 1) * (fact_total / opinion_total))
        for (of_opinion, of_fact), is_seen in zip(counts, seen, strict=True)
    ]
    return Weights(weights, np.log(max(opinions.sum(), 1) / max(facts.sum(), 1)))


def prune(blocks: Sequence[csr_array], is_opinion: Mask, kept: Mask, progress: Progress) -> Pruning:
    """Drop what each set's classifier gets wrong, in turn, until a whole round drops nothing."""
    halves = np.bincount(is_opinion[kept], minlength=2) / 2
    rounds: list[list[int]] = []
    while not rounds or any(rounds[-1]):
        rounds.append([])
        for size in range(1, len(blocks) + 1):
            progress(f"Training multiple-bayes-{len(blocks)}", len(rounds), 0)
            log_odds = train(blocks[:size], is_opinion, kept).log_odds(blocks[:size])
            right = kept & ((log_odds > 0) == is_opinion)
            if (np.bincount(is_opinion[right], minlength=2) < halves).any():
                return Pruning(kept, rounds, stopped_early=True)
            rounds[-1].append(int(kept.sum() - right.sum()))
            kept = right
    return Pruning(kept, rounds, stopped_early=False)


class SentenceBayes(PaperClassifier):
    """Naive Bayes on sentences. One from a training article is predicted without its fold."""

    def __init__(self, data: TrainingData, feature_set: int, is_multiple: bool) -> None:
        super().__init__(data)
        articles = data.articles()
        self._counts = [data.shared(_counted, size + 1) for size in range(feature_set)]
        self._fold_of = data.shared(_folds)

        sizes = [len(article.sentences) for article in articles]
        is_opinion = np.repeat([article.is_opinion for article in articles], sizes)
        folds = np.repeat([self._fold_of[article.id] for article in articles], sizes)
        blocks = [counts.training for counts in self._counts]

        @cache
        def pruned(fold: int) -> Pruning:
            return prune(blocks, is_opinion, folds != fold, data.progress)

        @cache
        def weights(fold: int) -> Weights:
            return train(blocks, is_opinion, pruned(fold).kept if is_multiple else folds != fold)

        self._weights = weights
        self.pruning = pruned(_NO_FOLD) if is_multiple else None

    def opinion(self, sentences: Sequence[TaggedSentence]) -> Floats:
        blocks = [counts.of(sentence.tagged for sentence in sentences) for counts in self._counts]
        folds = np.array(
            [self._fold_of.get(sentence.document_id, _NO_FOLD) for sentence in sentences]
        )
        chances = np.zeros(len(sentences))
        for fold in np.unique(folds).tolist():
            chances[folds == fold] = expit(self._weights(fold).log_odds(blocks)[folds == fold])
        return chances


def _counted(data: TrainingData, feature_set: int) -> FeatureCounts:
    return FeatureCounts(data, f"feature set {feature_set}", added_by(feature_set, data))


def _folds(data: TrainingData) -> dict[int, int]:
    articles = data.articles()
    texts = ["".join(sentence.text for sentence in article.sentences) for article in articles]
    stories = [data.story(article.id) for article in articles]
    folds = folds_by_class(texts, [a.is_opinion for a in articles], stories, data.settings.seed)
    return {article.id: fold for article, fold in zip(articles, folds, strict=True)}
