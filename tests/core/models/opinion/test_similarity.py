import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

from core.models.opinion import similarity
from core.models.opinion.similarity import SimilarityClassifier
from core.models.settings import Settings
from core.models.training_data import TypedArticle
from core.text.chunks import noun_phrases
from core.text.tagging import tag
from tests.core.models.opinion.made_up import MadeUpData, to_classify

FACTS = [["The ferry left the harbour at noon", "A car waited"], ["Rain fell", "The tram stopped"]]
OPINIONS = [["The ferry is a disgrace", "We deserve the harbour"], ["A tram is a joy", "Cheer up"]]
ARTICLES = [
    TypedArticle(id, id > 2, list(map(tag, texts))) for id, texts in enumerate(FACTS + OPINIONS, 1)
]
QUERY = "The ferry is a joy at noon"


def oracle_cosines(text):
    """A row for each article, and in it a column for each sentence."""
    sentences = [sentence for article in ARTICLES for sentence in article.sentences]
    cosines = []
    for view in (lambda sentence: sentence.words, noun_phrases):
        vectorizer = TfidfVectorizer(analyzer=view)
        vectors = vectorizer.fit_transform(sentences)
        cosines.append((vectors @ vectorizer.transform([tag(text)]).T).toarray())
    return np.mean(cosines, axis=0).reshape(4, 2)


def share(by_frequency, query, threshold=0.01):
    data = MadeUpData(ARTICLES, settings=Settings(threshold=threshold))
    return SimilarityClassifier(data, by_frequency).opinion([query])[0]


def test_score_compares_the_mean_cosines_within_the_topic():
    fact, _, opinion, _ = oracle_cosines(QUERY).mean(axis=1)

    assert share(False, to_classify(QUERY, topic="ferry")) == pytest.approx(
        opinion / (fact + opinion)
    )


def test_frequency_counts_the_cosines_above_the_threshold():
    fact, _, opinion, _ = (oracle_cosines(QUERY) > 0.06).sum(axis=1)
    assert fact != opinion

    assert share(True, to_classify(QUERY, topic="ferry"), 0.06) == opinion / (fact + opinion)


def test_a_tie_in_frequency_falls_to_score():
    query = to_classify(QUERY, topic="ferry")

    assert share(True, query, threshold=1) == share(False, query) != 0.5


def test_without_a_topic_the_articles_with_its_content_words_are_compared():
    cosines = oracle_cosines(QUERY)
    fact, opinion = cosines[0].mean(), cosines[2:].mean()

    assert share(False, to_classify(QUERY)) == pytest.approx(opinion / (fact + opinion))


def test_only_the_best_articles_are_compared(monkeypatch):
    monkeypatch.setattr(similarity, "BEST_ARTICLES", 1)

    assert share(False, to_classify("The harbour at noon")) == 0


@pytest.mark.slow
def test_wordnet_lets_synonyms_meet(real_data, monkeypatch):
    query = to_classify("An automobile", topic="ferry")
    assert share(False, query) == 0.5

    monkeypatch.setenv("NLTK_DATA", str(real_data / "nltk_data"))

    assert share(False, query) == 0  # "A car waited"
