import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from core.corpus.documents import Article
from core.corpus.store.documents import add_articles, add_loose_sentences, sentences_by_id
from core.corpus.store.search import matches_by_document, matching_articles, matching_sentences
from core.text.queries import all_words_query, phrase_query

TEXTS = [
    "Gun-control is at the café. Gun control again.",
    "Control the gun. Immigrants came.",
    "He fired the gun. Control was lost.",
    'Salt and "pepper" taxes*, NOT news.',
    "Immigration policies changed.",
]


@pytest.fixture
def study(study):
    add_articles(study, [Article(str(number), text) for number, text in enumerate(TEXTS)])
    return study


@pytest.mark.parametrize(
    ("phrase", "documents"),
    [
        ("GUN CONTROL", [1]),
        ('"gun control"', [1]),
        ("cafe", [1]),
        ("immigration", [5]),
        ("immigrant", [2]),
        ("immigration policy", [5]),
        ("tax", [4]),
        ("new", []),
        ("immigr*", []),
        ("salt AND pepper", [4]),
        ("salt OR gun", []),
        ("NOT", [4]),
        ("text:gun", []),
        ('" * ^ (', []),
    ],
)
def test_a_phrase_is_its_words_in_order_and_never_an_operator(study, phrase, documents):
    assert matching_articles(study, phrase_query(phrase)) == documents


def test_all_the_words_of_a_text_must_be_in_one_sentence(study):
    found = sentences_by_id(study, matching_sentences(study, all_words_query("gun * control")))
    assert [sentence.key for sentence in found.values()] == ["0:1", "0:2", "1:1"]


def test_a_loose_sentence_is_stored_once_unsplit_and_is_no_article(study):
    id = add_loose_sentences(study, [Article("loose", "Ferries sail. Often.")])[0]

    assert matching_sentences(study, all_words_query("ferry often")) == [id]
    assert matching_articles(study, phrase_query("ferry")) == []
    assert len(matches_by_document(study, phrase_query("ferry"))) == 1


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.text() | st.text("\"*^:(){}+-_' ANDORT\0"))
def test_nothing_that_is_typed_breaks_a_search(study, typed):
    for query in (phrase_query, all_words_query):
        assert matching_sentences(study, query(f"{typed} zzz")) == []
