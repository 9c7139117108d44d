import random
from collections import Counter

import numpy as np
import pytest
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB

from core.base.progress import silent
from core.coding.codebook.labels import Meaning
from core.corpus.documents import ArticleType
from core.models.opinion import features
from core.models.opinion.articles import sample_by_type, training_sample
from core.models.opinion.bayes import SentenceBayes, prune
from core.models.opinion.orientation import Lexicon
from core.models.predictions import LexiconEntry
from core.models.training_data import TypedArticle
from core.text.tagging import tag
from core.text.tokens import WordClass
from tests.core.models.opinion.made_up import MadeUpData, to_classify, typed_articles


@pytest.mark.parametrize("longest", [1, 2, 3])
def test_naive_bayes_on_ngrams_equals_scikit_learns(longest):
    chooser = random.Random(longest)

    def jumble():
        return " ".join(chooser.choices("ab cd ef gh ij kl mn".split(), k=chooser.randint(1, 8)))  # noqa: SIM905

    articles = [
        TypedArticle(n, n % 2 == 0, [tag(jumble()) for _ in range(5)]) for n in range(1, 21)
    ]
    texts = [sentence.text for article in articles for sentence in article.sentences]
    counter = CountVectorizer(ngram_range=(1, longest))
    oracle = MultinomialNB().fit(
        counter.fit_transform(texts), np.repeat([a.is_opinion for a in articles], 5)
    )
    new = [f"{jumble()} unheard" for _ in range(20)]

    ours = SentenceBayes(MadeUpData(articles), longest, is_multiple=False)

    expected = oracle.predict_proba(counter.transform(new))[:, 1]
    assert ours.opinion([to_classify(text) for text in new]) == pytest.approx(expected)


def test_multiple_bayes_drops_the_facts_in_editorials_until_a_round_drops_nothing():
    articles = typed_articles()
    for editorial, news in zip(articles[:6:2], articles[1:6:2], strict=True):
        editorial.sentences[0] = news.sentences[0]

    pruning = SentenceBayes(MadeUpData(articles), 2, is_multiple=True).pruning

    assert pruning.dropped == [[3, 0], [0, 0]]
    assert np.flatnonzero(~pruning.kept).tolist() == [0, 12, 24]
    assert not pruning.stopped_early


def test_an_articles_own_type_does_not_choose_the_sentences_that_predict_it():
    """Only the editorial could get the news's one use of its word dropped as wrong."""
    articles = [*typed_articles()[1:], TypedArticle(99, True, [tag("zorbs")] * 6)]
    articles[2].sentences[0] = tag("zorbs zorbs")
    classifier = SentenceBayes(MadeUpData(articles), 1, is_multiple=True)

    own, unheard = classifier.opinion(
        [to_classify(word, document=99) for word in ("zorbs", "gorbs")]
    )

    assert not classifier.pruning.kept[12]
    assert own < unheard


def test_multiple_bayes_stops_before_a_class_falls_below_half():
    alike = csr_array(np.ones((10, 1)))

    pruning = prune([alike], np.arange(10) < 4, np.ones(10, bool), silent)

    assert pruning.stopped_early
    assert pruning.kept.all()


def test_the_fifth_set_has_signs_runs_tags_roles_and_the_mean():
    def entry(word, word_class, score):
        side = Meaning.POSITIVE if score > 0 else Meaning.NEGATIVE
        return LexiconEntry(word, word_class, score, 1, 1, 1, side, False)

    lexicon = Lexicon(
        [
            entry("brave", WordClass.ADJECTIVE, 2),
            entry("mayor", WordClass.NOUN, 1),
            entry("failed", WordClass.VERB, -1),
            entry("badly", WordClass.ADVERB, -0.8),
        ]
    )

    found = features.polarity(lexicon, tag("The brave mayor has failed badly."))

    assert Counter(found) == Counter(
        [
            *("+", "+", "-", "-", "++", "+-", "--", "JJ+", "NN+", "VB-", "RB-"),
            *("verb -", "verb modifier -", "subject +", "subject modifier +", "mean 3"),
        ]
    )


def test_the_sample_has_at_most_2000_articles_of_a_type_and_follows_the_seed():
    types = dict(enumerate([ArticleType.NEWS] * 3000 + [ArticleType.LETTER] * 7))

    sample = sample_by_type(types, seed=1)

    assert Counter(types[id] for id in sample) == {ArticleType.NEWS: 2000, ArticleType.LETTER: 7}
    assert sample == sample_by_type(types, seed=1) != sample_by_type(types, seed=2)


def test_one_opinion_to_four_facts_is_cut_to_even():
    lopsided = [a for a in typed_articles(40) if not a.is_opinion or a.id < 10]

    sample = training_sample(lopsided, (), seed=0)

    assert Counter(article.is_opinion for article in sample.articles) == {True: 5, False: 5}


def test_articles_that_hold_a_sentence_under_evaluation_stay_out_of_training():
    articles = typed_articles()
    judged = {article.sentences[0].text.upper() for article in articles[:2]}

    sample = training_sample(articles, judged, seed=0)

    assert not {1, 2} & {article.id for article in sample.articles}
    assert not sample.keeps_judged_articles


def test_where_every_article_is_judged_only_the_judged_sentences_stay_out():
    articles = typed_articles()
    judged = {article.sentences[0].text for article in articles}

    sample = training_sample(articles, judged, seed=0)

    assert sample.keeps_judged_articles
    assert not judged & {s.text for a in sample.articles for s in a.sentences}
