"""The paper's similarity classifier: is a sentence more like its topic's facts or its opinions?"""

import warnings
import zlib
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cache
from pathlib import Path
from zipfile import BadZipFile

import nltk.data
import numpy as np
from nltk.corpus.reader.wordnet import WordNetCorpusReader, WordNetError
from scipy.sparse import csr_array, diags_array, hstack

from core.base.errors import MissingData, Refusal
from core.models.opinion.features import FeatureCounts, Features
from core.models.opinion.paper import PaperClassifier
from core.models.opinion.word_lists import find_wordnet
from core.models.scoring.evaluations import Remark
from core.models.training_data import TaggedSentence, TrainingData
from core.statistics.bootstrap import Floats, Mask
from core.text.chunks import noun_phrases
from core.text.tagging import WORD_CLASSES, Tagged
from core.text.tokens import WordClass

BEST_ARTICLES = 200

_BM25_SATURATION = 1.2
_BM25_LENGTH_WEIGHT = 0.75

_PARTS_OF_SPEECH = {
    WordClass.ADJECTIVE: "a",
    WordClass.ADVERB: "r",
    WordClass.NOUN: "n",
    WordClass.VERB: "v",
}


class SimilarityClassifier(PaperClassifier):
    def __init__(self, data: TrainingData, by_frequency: bool) -> None:
        super().__init__(data)
        if not find_wordnet():
            self.remarks = (Remark.WITHOUT_WORDNET, *self.remarks)
        self._cosines = data.shared(_Cosines)
        self._finder = data.shared(_ArticleFinder)
        self._threshold = data.settings.threshold
        self._by_frequency = by_frequency
        self._sizes = np.array([len(article.sentences) for article in data.articles()])
        self._starts = self._sizes.cumsum() - self._sizes

    def opinion(self, sentences: Sequence[TaggedSentence]) -> Floats:
        found = zip(
            self._cosines.with_all(sentences), self._finder.articles(sentences), strict=True
        )
        return np.array([self._share(cosines, classes) for cosines, classes in found])

    def _share(self, cosines: Floats, classes: Mask) -> float:
        """Opinion's share of the two classes' scores. A tie in frequency falls to the means."""
        fact = opinion = 0.0
        if self._by_frequency:
            fact, opinion = classes @ np.add.reduceat(cosines > self._threshold, self._starts)
        if fact == opinion:
            totals = classes @ np.add.reduceat(cosines, self._starts)
            fact, opinion = totals / np.maximum(classes @ self._sizes, 1)
        return opinion / (fact + opinion) if fact + opinion else 0.5


class _Cosines:
    """The mean of the tf-idf cosines over words, noun phrases and, with WordNet, synsets."""

    def __init__(self, data: TrainingData) -> None:
        views: dict[str, Features] = {"words": _words, "phrases": noun_phrases}
        if wordnet := find_wordnet():
            try:
                views["synsets"] = first_synsets(wordnet)
            except Refusal as damage:  # which must not stop the other classifiers
                raise MissingData(damage.message, damage.hint) from damage
        self._views = [FeatureCounts(data, name, features) for name, features in views.items()]
        self._idfs = [_idf(view.training) for view in self._views]
        self._postings = self._vectors([view.training for view in self._views]).T.tocsr()

    def with_all(self, sentences: Sequence[TaggedSentence]) -> Iterator[Floats]:
        """Each sentence's similarity to every sentence of the articles."""
        queries = self._vectors(
            [view.of(sentence.tagged for sentence in sentences) for view in self._views]
        )
        for row in range(len(sentences)):
            terms = slice(*queries.indptr[row : row + 2])
            yield queries.data[terms] @ self._postings[queries.indices[terms]] / len(self._views)

    def _vectors(self, counts: Sequence[csr_array]) -> csr_array:
        weighted = [view @ diags_array(idf) for view, idf in zip(counts, self._idfs, strict=True)]
        lengths = [np.sqrt(view.power(2).sum(axis=1)).clip(min=1) for view in weighted]
        units = [diags_array(1 / size) @ view for view, size in zip(weighted, lengths, strict=True)]
        return hstack(units, format="csr")


class _ArticleFinder:
    """Finds the articles on a sentence's topic, or else the best for its own content words.

    That second search is BM25 in memory: in SQLite it would take hours for a whole corpus.
    """

    def __init__(self, data: TrainingData) -> None:
        articles = data.articles()
        self._ids = np.array([article.id for article in articles])
        is_opinion = np.array([article.is_opinion for article in articles])
        self._classes = np.array([~is_opinion, is_opinion])
        self._on_topic = cache(lambda topic: np.isin(self._ids, list(data.search(topic))))

        self._words = FeatureCounts(data, "content words", _content_words)
        ends = np.cumsum([0, *(len(article.sentences) for article in articles)])
        holds = csr_array((np.ones(ends[-1]), np.arange(ends[-1]), ends))
        self._postings = _bm25(holds @ self._words.training).T.tocsr()

    def articles(self, sentences: Sequence[TaggedSentence]) -> Iterator[Mask]:
        """For each sentence, a row that marks the articles of fact and one for those of opinion."""
        queries = self._words.of(sentence.tagged for sentence in sentences)
        for row, sentence in enumerate(sentences):
            others = self._classes & (self._ids != sentence.document_id)
            if sentence.topic and (others & self._on_topic(sentence.topic)).any(axis=1).all():
                yield others & self._on_topic(sentence.topic)
                continue
            terms = queries.indices[slice(*queries.indptr[row : row + 2])]
            scores = np.ones(len(terms)) @ self._postings[terms] * others.any(axis=0)
            least = np.sort(scores)[-BEST_ARTICLES:][0]
            yield others & (scores >= least) & (scores > 0)


def _words(sentence: Tagged) -> Iterable[Hashable]:
    return (word for word in sentence.words if word[0].isalnum())


def _content_words(sentence: Tagged) -> Iterable[Hashable]:
    tokens = zip(sentence.words, sentence.tags, strict=True)
    return (word for word, tag in tokens if tag in WORD_CLASSES or tag.startswith("NNP"))


def _idf(counts: csr_array) -> Floats:
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    return np.asarray(1 + np.log((1 + counts.shape[0]) / (1 + holders)))


def _bm25(counts: csr_array) -> csr_array:
    lengths = counts.sum(axis=1)
    relative = np.repeat(lengths / max(lengths.mean(), 1), np.diff(counts.indptr))
    damping = _BM25_SATURATION * (1 - _BM25_LENGTH_WEIGHT + _BM25_LENGTH_WEIGHT * relative)
    weights = counts.data / (counts.data + damping) * (_idf(counts)[counts.indices] - 1)
    return csr_array((weights, counts.indices, counts.indptr), shape=counts.shape)


class _English(WordNetCorpusReader):  # type: ignore[misc]
    def map_wn(self, version: str = "wordnet") -> None:
        """NLTK would read a second WordNet here, for the sake of other languages."""


def first_synsets(wordnet: Path) -> Callable[[Tagged], list[str]]:
    reader = open_wordnet(wordnet)

    @cache
    def first(word: str, part: str) -> str | None:
        lemma = reader.morphy(word, part)
        return str(reader.synset(f"{lemma}.{part}.01").name()) if lemma else None

    def of(sentence: Tagged) -> list[str]:
        tokens = zip(sentence.words, map(WORD_CLASSES.get, sentence.tags), strict=True)
        found = (first(word, _PARTS_OF_SPEECH[kind]) for word, kind in tokens if kind)
        return list(filter(None, found))

    return of


def open_wordnet(wordnet: Path) -> WordNetCorpusReader:
    folder = str(wordnet.resolve().parent)
    if folder not in nltk.data.path:
        nltk.data.path.append(folder)  # NLTK reads nothing outside these folders
    try:
        root = nltk.data.find("wordnet/" if wordnet.is_dir() else "wordnet.zip/wordnet/", [folder])
        with warnings.catch_warnings(action="ignore"):  # that other languages are missing
            return _English(root, None)
    except (LookupError, OSError, BadZipFile, WordNetError, zlib.error) as error:
        raise Refusal(
            f"{wordnet} is not a whole WordNet. Delete it, and download it again.",
            hint="`aisle fetch wordnet` does that.",
        ) from error
