"""One set of checks, run on every sentence classifier."""

import random

import numpy as np
import pytest

from core.opinion.classifiers import CLASSIFIERS, CUE_MODELS, POLARITY_CLASSIFIERS, verdicts
from core.opinion.materials import Lacking, TypedArticle
from core.opinion.settings import SENTENCE_MODELS
from core.records.labels import Label
from core.records.opinions import POLARITIES, Verdict
from core.text.tagging import tag
from tests.core.opinion.made_up import (
    MadeUpMaterials,
    case,
    examples,
    fact,
    opinion,
    typed_articles,
)

ODD_TEXTS = ["", "   ", "🎉", "?!", "“", "<b>=1+1</b>", "said", "’s n’t", "very good " * 3000]

every_classifier = pytest.mark.parametrize("name", CLASSIFIERS)


@pytest.fixture(scope="module")
def materials():
    return MadeUpMaterials()


def test_every_model_that_a_user_can_name_exists():
    assert tuple(CLASSIFIERS) == SENTENCE_MODELS


@every_classifier
def test_tells_new_opinions_from_new_facts(name, materials):
    chooser = random.Random("unseen")
    cases = [case(write(chooser)) for write in [fact] * 10 + [opinion] * 10]

    chances = CLASSIFIERS[name](materials).opinion(cases)

    assert (chances > 0.5).tolist() == [False] * 10 + [True] * 10


@every_classifier
def test_any_text_gets_a_figure_from_zero_to_one(name, materials):
    classifier = CLASSIFIERS[name](materials)
    chances = classifier.opinion([case(text) for text in ODD_TEXTS])

    assert chances.shape == (len(ODD_TEXTS),)
    assert ((chances >= 0) & (chances <= 1)).all()
    assert len(classifier.opinion([])) == 0


@every_classifier
def test_an_answer_depends_neither_on_the_batch_nor_on_the_run(name, materials):
    cases = [case(text) for text in ("We said so.", "The ferry plan had cost us dear.", "Bad.")]

    together = CLASSIFIERS[name](materials).opinion(cases)
    afresh = CLASSIFIERS[name](MadeUpMaterials())

    assert together == pytest.approx([afresh.opinion([each])[0] for each in cases])


@every_classifier
def test_an_article_is_not_predicted_from_its_own_type(name):
    """Its words are found nowhere else, so they must count for as little as unheard ones."""
    heard, unheard = "zorbs snarfly flumps", "gorbs blarfly clumpets"
    editorial = TypedArticle(99, True, [tag(heard)] * 6)
    classifier = CLASSIFIERS[name](MadeUpMaterials([*typed_articles()[1:], editorial]))

    inside = classifier.opinion([case(heard, document=99), case(unheard, document=99)])
    elsewhere = classifier.opinion([case(heard), case(unheard)])

    assert inside[0] == inside[1]
    assert elsewhere[0] > elsewhere[1] or name in CUE_MODELS


@every_classifier
def test_a_sentence_is_not_predicted_from_its_own_label(name):
    chooser = random.Random(1)
    others = [(fact(chooser), Label.FACT) for _ in range(8)]

    def predicted(label):
        labelled = examples([("The tram plan is a plan.", label), *others])
        return CLASSIFIERS[name](MadeUpMaterials(labelled=labelled)).opinion([labelled[0].case])

    assert predicted(Label.FACT) == pytest.approx(predicted(Label.NEGATIVE))


@pytest.mark.parametrize("name", [name for name in CLASSIFIERS if name not in CUE_MODELS])
def test_the_papers_methods_say_that_they_need_both_kinds_of_article(name):
    only_news = [article for article in typed_articles() if not article.is_opinion]

    with pytest.raises(Lacking, match="editorial"):
        CLASSIFIERS[name](MadeUpMaterials(only_news))


@pytest.mark.parametrize("name", POLARITY_CLASSIFIERS)
def test_any_text_gets_a_polarity(name, materials):
    found = POLARITY_CLASSIFIERS[name](materials).polarity([case(text) for text in ODD_TEXTS])

    assert len(found) == len(ODD_TEXTS)
    assert set(found) <= set(POLARITIES)


@pytest.mark.parametrize("name", ["adjectives+adverbs+verbs", "starter", "tuned"])
def test_praise_is_positive_and_blame_negative(name, materials):
    cases = [case("A wonderful, excellent plan."), case("A terrible, cruel plan."), case("It is.")]

    assert POLARITY_CLASSIFIERS[name](materials).polarity(cases) == list(POLARITIES)


def test_a_verdict_is_fact_or_a_polarity_with_the_confidence_of_that_choice():
    assert verdicts(np.array([0.1, 0.8]), [Label.POSITIVE, Label.NEGATIVE]) == [
        Verdict(Label.FACT, 0.9),
        Verdict(Label.NEGATIVE, 0.8),
    ]
