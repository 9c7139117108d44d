import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.corpus.documents import Article, ArticleType
from core.corpus.searching import (
    SortOrder,
    all_columns,
    listed_documents,
    search_corpus,
    typed_slice,
    value_counts,
)
from core.corpus.store.documents import add_articles, add_loose_sentences
from core.debates.debate import Debate, GroundTruth, RecordedDebate, Speech
from core.debates.store.debates import add_debate
from core.models.review.reading import open_document
from core.studies import create_study
from tests.annotator.cli.running import run, run_json

ARTICLES = [
    Article(
        "a",
        "Immigration rose. The border wall did not. Immigrants came.",
        "Up",
        ArticleType.NEWS,
        "Écho",
        "2016-01-01",
        extra={"Section": "World"},
    ),
    Article("b", "A wall stands. The border is with Mexico.", source="écho", date="2020-06"),
    Article("c", "🙂 Immigrants left Mexico, or not.", source="Post", date="2020"),
    Article("d", "Taxes fell.", type=ArticleType.EDITORIAL, extra={"year": "1999"}),
]


@pytest.fixture(scope="module")
def corpus(tmp_path_factory):
    with create_study(tmp_path_factory.mktemp("corpus") / "corpus.aisle") as study:
        add_articles(study, ARTICLES)
        add_loose_sentences(study, [Article("loose", "A wall from a table of judgments.")])
        speeches = (Speech("s", "7", "Build the wall.", ()), Speech("t", "Bo", "Tax it.", ()))
        debate = Debate("1", "House", speeches, "Fences", names={"7": "Ann"})
        add_debate(study, RecordedDebate(debate, GroundTruth({}, {"7": "R", "Bo": "D"})))
        yield study


def keys(study, *arguments, order=None, **conditions):
    found = search_corpus(study, typed_slice(*arguments, **conditions), order)
    return "".join(document.key for document in listed_documents(study, found.documents))


@pytest.mark.parametrize(
    ("query", "documents"),
    [
        ("", "abcdst"),
        ("immigra*", "ac"),
        ("immigra", ""),
        ("border wall", "ab"),
        ("border AND wall", "ab"),
        ('"border wall"', "a"),
        ("“Border-wall”", "a"),
        ('"border wa*"', "a"),
        ("tax OR mexico", "bcdt"),
        ("tax or mexico", "bcdt"),
        ('"or not"', "c"),
        ("did not", "a"),
        ("wall -mexico", "as"),
        ("wall NOT mexico", "as"),
        ('wall -"border wall"', "bs"),
        ("immigra* OR wall -mexico", "as"),
        ("(wall mexico) OR tax", "bdt"),
        ("-(wall OR tax)", "c"),
        ("wall & border", "ab"),
        ("text:wall", ""),
        ("NEAR(wall border)", ""),
    ],
)
def test_a_query_is_about_whole_documents(corpus, query, documents):
    assert sorted(keys(corpus, query)) == list(documents)


@pytest.mark.parametrize(
    ("query", "message"),
    [
        ('"border wall', "quotation mark that is never closed"),
        ("wall OR", "word after OR"),
        ("OR wall", "word before OR"),
        ("wall NOT", "word after NOT"),
        ("(wall", "never closed"),
        ("wall)", "no \\( before it"),
        ("()", "word before \\)"),
        ("*gration", "end of a word"),
        ("wom*n", "end of a word"),
        ("a*", "at least 2 letters"),
        ("?!", "no word to look for"),
        ("(" * 500, "levels deep"),
        ("a " * 2000, "up to 2,000 characters"),
    ],
)
def test_a_malformed_query_is_refused_with_its_fault(query, message):
    with pytest.raises(Refusal, match=message):
        typed_slice(query)


@given(
    st.text() | st.lists(st.sampled_from([*"\"*^:(){}+-_' \0İ", "OR", "NOT", "wall"])).map("".join)
)
def test_whatever_is_typed_is_answered_or_refused(corpus, typed):
    try:
        found = keys(corpus, f"({typed}) zzz")
    except Refusal:
        return
    assert found == "" or ")" in typed


@pytest.mark.parametrize(
    ("conditions", "documents"),
    [
        ({"filters": [("SOURCE", "ÉCHO")]}, "ab"),
        ({"filters": [("source", "Post"), ("Source", "écho")]}, "abc"),
        ({"filters": [("source", "écho"), ("type", "news")]}, "a"),
        ({"filters": [("source", "")]}, "d"),
        ({"filters": [("section", "world")]}, "a"),
        ({"filters": [("year", "2020"), ("year", "1999")]}, "bcd"),
        ({"filters": [("party", "d")]}, "t"),
        ({"filters": [("speaker", "Ann")]}, "s"),
        ({"filters": [("speaker", "7"), ("speaker", "bo")]}, "st"),
        ({"filters": [("debate", "Fences")], "query": "wall"}, "s"),
        ({"since": "2016", "until": "1 January 2016"}, "a"),
        ({"since": "2020-01-01"}, "bc"),
        ({"since": "June 2020", "until": "30/06/2020"}, "b"),
        ({"until": "2020-06-29"}, "a"),
    ],
)
def test_filters_and_dates_narrow_the_corpus(corpus, conditions, documents):
    assert keys(corpus, **conditions) == documents


@pytest.mark.parametrize(
    ("conditions", "message"),
    [
        ({"filters": [("outlet", "x")]}, "called “outlet”. They have source, type, date"),
        ({"since": "01/02/2020"}, "two ways"),
        ({"until": "soon"}, "not a date"),
        ({"since": "2021", "until": "2020-12"}, "backwards"),
    ],
)
def test_a_condition_that_makes_no_sense_is_refused(corpus, conditions, message):
    with pytest.raises(Refusal, match=message):
        keys(corpus, **conditions)


def test_documents_without_a_value_come_last_in_either_order(corpus):
    assert keys(corpus, order=SortOrder("date", is_descending=True)) == "bcadst"
    assert keys(corpus, order=SortOrder("date", is_descending=False)) == "acbdst"


def test_a_column_offers_the_values_that_the_other_conditions_leave(corpus):
    chosen = typed_slice("mexico", [("source", "Post")])

    assert value_counts(corpus, chosen, "source") == {"Post": 1, "Écho": 1}
    assert {"Section", "party", "month"} < set(all_columns(corpus))


def test_an_open_document_marks_the_words_that_matched(corpus):
    opened = open_document(corpus, 3, typed_slice("immigra* mexico -wall"))

    [sentence] = opened.sentences
    assert [sentence.text[a:b] for a, b in opened.matches[sentence.id]] == ["Immigrants", "Mexico"]


def test_the_command_counts_documents_and_matching_sentences(corpus):
    found = run_json("search", corpus.path, "immigra*", "--from", "2016", "--limit", 1)

    assert (found["documents"], found["sentences"]) == (2, 3)
    assert [(row["id"], row["matches"]) for row in found["rows"]] == [("a", 2)]
    assert run_json("search", corpus.path, "--where", "kind=article")["sentences"] == 7
    assert "has source=Pots" in run("search", corpus.path, "--where", "source=Pots").stderr


def test_headlines_are_searched_as_they_stand_after_imports_and_undos(tmp_path):
    path, table = tmp_path / "study.aisle", tmp_path / "articles.csv"

    def import_with(headline):
        table.write_text(f"id,title,text\na,{headline},The fares rose.\n")
        run("import", path, table)

    def found(*queries):
        return [run_json("search", path, query)["documents"] for query in queries]

    import_with("Ferries in trouble")
    assert found("ferry", "headline:fares", "fares -headline:ferry") == [0, 0, 0]
    assert found('Headline:"in trouble" fares', "headline:(pier OR ferr*)") == [1, 1]
    import_with("Pier in trouble")
    assert found("headline:ferry", "headline:pier") == [0, 1]
    run("undo", path, "2")
    assert found("headline:ferry", "headline:pier") == [1, 0]


@pytest.mark.parametrize("operator", ["w/5", "W/s", "pre/2", "NEAR/3", "near5"])
def test_a_search_by_distance_is_refused_and_not_taken_for_words(operator):
    with pytest.raises(Refusal, match="by distance"):
        typed_slice(f"border {operator} wall")
