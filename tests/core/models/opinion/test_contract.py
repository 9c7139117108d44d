"""One set of checks, run on every model in the registry."""

import random

import numpy as np
import pytest

from core.base.errors import MissingData
from core.base.progress import silent
from core.coding.codebook.labels import Label, Level, Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION, FACT_OR_OPINION, Question
from core.models.contract import classify, decide, fit
from core.models.opinion.articles import ArticlePredictor, CountedArticles
from core.models.predictions import POLARITIES
from core.models.registry import Need, find_spec, specs
from core.models.runs import Task
from core.models.training_data import TypedArticle
from core.text.tagging import tag
from tests.core.models.opinion.made_up import (
    MadeUpData,
    article_sentences,
    examples,
    fact,
    opinion,
    to_classify,
    typed_articles,
)

ODD_TEXTS = ["", "   ", "🎉", "?!", "“", "<b>=1+1</b>", "said", "’s n’t", "very good " * 3000]


def every(*tasks, needing=None):
    found = [s for task in tasks for s in specs(task) if needing is None or needing in s.needs]
    marked = [pytest.param(s, marks=[pytest.mark.slow] * bool(s.pretrained)) for s in found]
    return pytest.mark.parametrize("spec", marked, ids=lambda spec: f"{spec.task}-{spec.name}")


@pytest.fixture(autouse=True)
def _real_encoder(request):
    if request.node.get_closest_marker("slow"):
        request.getfixturevalue("encoders")


def made_up(articles=None, first=(), question=DEFAULT_QUESTION):
    chooser = random.Random(1)
    pairs = [(fact(chooser), "fact") for _ in range(4)]
    for label in ["positive", "negative", "positive", "negative"]:
        pairs.append((opinion(chooser, label == "positive"), question.from_meaning(label)))
    return MadeUpData(articles, examples([*first, *pairs]), question=question)


@pytest.fixture(scope="module")
def data():
    return made_up()


@pytest.fixture(scope="module")
def same_data():
    return made_up()


@pytest.fixture(scope="module")
def two_labels():
    return made_up(question=FACT_OR_OPINION)


@every(Task.SENTENCES)
def test_tells_new_opinions_from_new_facts_in_the_studys_labels(spec, data, two_labels):
    chooser = random.Random("unseen")
    sentences = [
        to_classify(write(chooser), id) for id, write in enumerate([fact] * 9 + [opinion] * 9, 100)
    ]

    for each, level in ((data, Level.COARSE), (two_labels, Level.FINE)):
        said = classify(fit(spec, each), each.question, sentences).values()
        classes = [each.question.class_of(it.label, level) for it in said]
        assert classes == ["fact"] * 9 + ["opinion"] * 9


@every(Task.SENTENCES, Task.POLARITY)
def test_any_text_gets_a_probability_for_each_class(spec, data):
    classifier = fit(spec, data)
    found = classifier.predict([to_classify(text) for text in ODD_TEXTS])

    assert all(each in data.question for each in classifier.classes)
    assert found.shape == (len(ODD_TEXTS), len(classifier.classes))
    assert (found >= 0).all()
    assert found.sum(axis=1) == pytest.approx(1)
    assert classify(classifier, data.question, []) == {}


@every(Task.SENTENCES, Task.POLARITY)
def test_an_answer_depends_neither_on_the_batch_nor_on_the_run(spec, data, same_data):
    sentences = [
        to_classify(text) for text in ("We said so.", "The ferry plan had cost us dear.", "Bad.")
    ]

    together, afresh = fit(spec, data).predict(sentences), fit(spec, same_data)

    assert together == pytest.approx(np.vstack([afresh.predict([each]) for each in sentences]))


@pytest.fixture(scope="module")
def relabelled():
    """The same study thrice, but for the label of its first sentence."""
    labels = ("fact", "positive", "negative")
    return [made_up(first=[("The tram plan is a good plan.", label)]) for label in labels]


@every(Task.SENTENCES, Task.POLARITY)
def test_a_sentence_is_not_predicted_from_its_own_label(spec, relabelled):
    first, *others = (fit(spec, each).predict([each.examples[0].sentence]) for each in relabelled)

    assert others == [pytest.approx(first)] * 2


HEARD, UNHEARD = "zorbs snarfly flumps", "gorbs blarfly clumpets"


@pytest.fixture(scope="module")
def odd_editorial():
    return made_up([*typed_articles()[1:], TypedArticle(99, True, [tag(HEARD)] * 6)])


@every(Task.SENTENCES, needing=Need.ARTICLE_TYPES)
def test_a_sentence_is_not_predicted_from_its_articles_type(spec, odd_editorial):
    """Its words are found nowhere else, so they must count for as little as unheard ones."""
    classifier = fit(spec, odd_editorial)

    inside = classifier.predict(
        [to_classify(HEARD, document=99), to_classify(UNHEARD, document=99)]
    )[:, 0]
    elsewhere = classifier.predict([to_classify(HEARD), to_classify(UNHEARD)])[:, 0]

    assert inside[0] == inside[1]
    assert elsewhere[0] < elsewhere[1]


@every(Task.SENTENCES)
def test_types_move_only_the_models_that_ask_for_them(spec, data, odd_editorial):
    without, with_it = (
        fit(spec, each).predict([to_classify(HEARD)]) for each in (data, odd_editorial)
    )

    assert (without != with_it).any() == (Need.ARTICLE_TYPES in spec.needs)


@every(Task.SENTENCES)
def test_a_model_asks_for_what_it_needs_and_for_nothing_else(spec):
    only_news = MadeUpData([article for article in typed_articles() if not article.is_opinion])
    lacks = {Need.ARTICLE_TYPES: "editorial", Need.LABELS: "two different labels"}

    if words := [lacks[need] for need in spec.needs if need in lacks]:
        with pytest.raises(MissingData, match=words[0]):
            fit(spec, only_news)
    else:
        assert len(fit(spec, only_news).predict([to_classify("It is.")])) == 1


@every(Task.DOCUMENTS)
def test_articles_are_told_apart_alike_in_each_run_and_never_by_their_own_type(spec):
    texts = [" ".join(article_sentences(number)) for number in range(20)]
    new = [" ".join(article_sentences(number)) for number in (100, 101)]

    def predicted(odd_one):
        types = [*(bool(number % 2) for number in range(20)), odd_one]
        articles = CountedArticles(spec.load(), [*texts, HEARD], types, range(21), 0, silent)
        return ArticlePredictor(articles).opinion([*new, HEARD])

    as_opinion, as_fact = predicted(True), predicted(False)

    assert as_opinion == predicted(True)
    assert as_opinion[0] < 0.5 < as_opinion[1]
    assert as_opinion[2] == pytest.approx(as_fact[2], abs=0.1)  # the folds are dealt by type


@pytest.mark.parametrize("name", ["adjectives+adverbs+verbs", "starter", "tuned"])
def test_praise_is_positive_and_blame_negative(name):
    texts = ["A wonderful, excellent plan.", "A terrible, cruel plan.", "It is."]
    classifier = fit(find_spec(Task.POLARITY, name), MadeUpData())

    said = classify(
        classifier, DEFAULT_QUESTION, [to_classify(text, id) for id, text in enumerate(texts)]
    )

    assert tuple(each.label for each in said.values()) == POLARITIES


def test_the_likeliest_group_wins_and_gives_the_confidence():
    rows = np.array([[0.9, 0.1, 0], [0.4, 0.25, 0.35]])

    said = decide(DEFAULT_QUESTION, ["fact", "positive", "negative"], rows)

    assert [(each.label, each.confidence) for each in said] == [("fact", 0.9), ("negative", 0.6)]


def test_a_polarity_that_no_label_means_is_shared_among_those_that_have_one():
    meanings = {"report": Meaning.FACT, "praise": Meaning.POSITIVE, "blame": Meaning.NEGATIVE}
    question = Question(tuple(Label(it, it, it[0], means=means) for it, means in meanings.items()))

    classifier = fit(find_spec(Task.SENTENCES, "starter"), MadeUpData(question=question))

    assert classifier.classes == tuple(meanings)
    assert classifier.predict([to_classify("Perhaps we should wait.")]).sum() == pytest.approx(1)


def test_the_word_model_learns_from_labels_that_name_only_a_group():
    chooser = random.Random(2)
    data = made_up(first=[(f"Zorbs flump {chooser.random()}", "opinion") for _ in range(5)])

    said = classify(
        fit(find_spec(Task.SENTENCES, "words"), data), data.question, [to_classify("Zorbs flump")]
    )

    assert said[0].label in ("positive", "negative")
