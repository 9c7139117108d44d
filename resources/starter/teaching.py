"""Teaching `starter`'s words and cues from what the encoder says of real articles.

No boilerplate is read, and no word that can name people gets a weight.
"""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from scipy.sparse import hstack, vstack
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

from core.base.progress import silent
from core.models.encoder.base import ENCODER
from core.models.encoder.classifier import embedder
from core.models.encoder.shipped import shipped_meanings
from core.models.opinion.cues import CUES, WORDING, Wording, measure, own_words
from core.models.opinion.regression import OPINION
from core.models.opinion.similarity import open_wordnet
from core.models.opinion.vocabulary import GROUP_NAMES
from core.statistics.bootstrap import Floats
from core.text.boilerplate import without_boilerplate
from core.text.sentences import sentence_spans
from core.text.tagging import WORD_CLASSES, Tagged, quoted, tag
from core.text.tokens import WordClass
from resources.public_data import read_training_articles

WORDS = 4000
FEWEST_TOKENS = 7
_KINDS_OF_PEOPLE = ("noun.person", "noun.group")
_CUE_SCALE = 0.2
"""A cue's standard deviation, which is about the size of a word's term."""


@dataclass(frozen=True)
class Lesson:
    wording: Wording
    slopes: Mapping[str, float]
    """What one more of each cue adds to the log-odds of opinion."""


def people_namer(data: Path) -> Callable[[str], bool]:
    """A test of whether a noun or an adjective can name people, in any of its WordNet senses."""
    wordnet = open_wordnet(data / "nltk_data" / "corpora" / "wordnet.zip")

    def names_people(word: str) -> bool:
        if WORD_CLASSES.get(tag(word).tags[0]) not in (WordClass.NOUN, WordClass.ADJECTIVE):
            return word in GROUP_NAMES
        related = (noun for lemma in wordnet.lemmas(word, "a") for noun in lemma.pertainyms())
        senses = [*wordnet.synsets(word, "n"), *(noun.synset() for noun in related)]
        return word in GROUP_NAMES or any(sense.lexname() in _KINDS_OF_PEOPLE for sense in senses)

    return names_people


def vocabulary(sentences: Sequence[Tagged], names_people: Callable[[str], bool]) -> list[str]:
    """The commonest words. Only lower case is counted, since the tagger misses some names."""
    counts = Counter(
        word.lower()
        for sentence in sentences
        for word in re.findall(r"\b(?:[a-z]{2,}|a|I)\b", sentence.text)
    )
    commonest = sorted(counts, key=lambda word: (-counts[word], word))[: 2 * WORDS]
    return sorted([word for word in commonest if not names_people(word)][:WORDS])


def lesson_sentences(data: Path) -> list[Tagged]:
    sentences = (
        tag(paragraph[start:end])
        for article in read_training_articles(data)
        for paragraph in without_boilerplate(article.text).splitlines()
        for start, end in sentence_spans(paragraph)
    )
    return [sentence for sentence in sentences if len(sentence.words) >= FEWEST_TOKENS]


def encoders_opinions(sentences: Sequence[Tagged]) -> Floats:
    vectors = embedder(ENCODER).embed([sentence.text for sentence in sentences], silent)
    return 1 - shipped_meanings(vectors)[:, 0]


def learn(sentences: Sequence[Tagged], opinion: Floats, words: Sequence[str]) -> Lesson:
    """One logistic regression, in which each sentence is an opinion by its share in `opinion`."""
    vectorizer = TfidfVectorizer(analyzer=list, vocabulary=words, use_idf=False)
    of_words = vectorizer.fit_transform(own_words(each, quoted(each)) for each in sentences)
    cues = [cue for cue in OPINION.cues if cue != WORDING]
    values = measure(sentences, {})[:, [CUES.index(cue) for cue in cues]].astype(float)
    scales = values.std(axis=0) / _CUE_SCALE
    terms = hstack([of_words, (values - values.mean(axis=0)) / scales])

    model = LogisticRegression(solver="liblinear", random_state=0)
    shares = np.concatenate([1 - opinion, opinion])
    model.fit(vstack([terms, terms]), np.repeat([0, 1], len(sentences)), sample_weight=shares)
    by_word, by_cue = np.split(model.coef_[0], [len(words)])
    weights = zip(words, by_word.round(2).tolist(), strict=True)
    slopes = dict(zip(cues, (by_cue / scales).round(4).tolist(), strict=True))
    return Lesson({word: weight for word, weight in weights if weight}, slopes | {WORDING: 1})


def teach(data: Path) -> Lesson:
    """From every second sentence, which takes the encoder about two minutes on one core."""
    sentences = lesson_sentences(data)
    words = vocabulary(sentences, people_namer(data))
    return learn(sentences[::2], encoders_opinions(sentences[::2]), words)
