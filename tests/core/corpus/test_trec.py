import pytest

from core.base.errors import Refusal
from core.tables.input_files import Omission
from core.text.sentences import sentence_spans
from tests.core.corpus.corpora import TREC, read, tar_bytes, write


@pytest.fixture(scope="module")
def articles():
    return {article.key: article for article in read(TREC)[0]}


def test_every_layout_gives_its_type_date_and_sentences(articles):
    assert {k: (a.type, a.date, len(sentence_spans(a.text))) for k, a in articles.items()} == {
        "WSJ870101-9001": ("editorial", "1987-01-01", 2),
        "WSJ870101-9002": ("business", "1987-01-01", 2),
        "WSJ870101-9003": (None, "1987-01-01", 1),
        "WSJ900402-9001": ("letter", "1990-04-02", 2),
        "WSJ900402-9002": ("news", "1990-04-02", 1),
        "WSJ900402-9003": ("editorial", "1990-04-02", 2),
        "AP880212-9001": (None, "1988-02-12", 2),
        "LA010189-9001": (None, "1989-01-01", 2),
        "NYT19980601.9001": (None, "1998-06-01", 2),
        "FT911-9001": (None, "1991-05-14", 1),
    }


def test_the_text_is_the_body_as_a_reader_would_see_it(articles):
    assert articles["WSJ870101-9002"].text.startswith("Alder & Finch Inc. said")
    assert "was < 3% a year" in articles["WSJ870101-9002"].text
    assert "the crews who keep" in articles["WSJ900402-9001"].text
    assert articles["WSJ900402-9003"].title == "REVIEW & OUTLOOK (Editorial): Still Adrift"
    assert articles["LA010189-9001"].text == (
        "The café on the pier reopened on Saturday.\n\nAbout 200 people came."
    )
    assert articles["NYT19980601.9001"].text == (
        "Alder & Finch sold its ferry line on Sunday.\n\nThe price was not disclosed."
    )


def test_only_the_document_without_a_body_is_reported():
    assert read(TREC)[1].left_out == {
        Omission.NO_TEXT: [f"{TREC / 'LA010189'}, line 33 (LA010189-9002)"]
    }


def test_an_archive_of_the_collection_reads_as_its_folder_does(tmp_path, articles):
    archive = tar_bytes({f"disk/{file.name}": file.read_bytes() for file in TREC.iterdir()})
    packed, _ = read(write(tmp_path / "disk.tgz", archive))
    assert {article.key: article for article in packed} == articles


def test_fbis_and_mercury_headlines_and_leads_are_found(tmp_path):
    markup = """<DOC><DOCNO> FBIS3-1 </DOCNO><HEADER><H3> <TI> Ferry Talks </TI></H3></HEADER>
        <TEXT><F P=102> Talks </F> began at AT&T; they go on.</TEXT></DOC>
        <doc><docno>SJMN91-1</docno><leadpara>A lead.</leadpara><text>A body.</text></doc>"""
    articles, _ = read(write(tmp_path / "FB396001", markup))

    assert [(a.title, a.source, a.text) for a in articles] == [
        ("Ferry Talks", "FBIS", "Talks began at AT&T; they go on."),
        ("", "SJMN", "A lead.\n\nA body."),
    ]


def test_a_users_headline_rules_take_the_place_of_ours(tmp_path):
    rules = write(tmp_path / "rules.csv", "headline,type\na better way,editorial\n")
    articles, _ = read(TREC / "WSJ7_001", headlines=rules)
    assert [article.type for article in articles] == [None, None, "editorial"]


def test_a_file_that_was_cut_short_is_refused_with_the_line(tmp_path):
    path = write(tmp_path / "WSJ", (TREC / "WSJ7_001").read_bytes()[:-30])
    with pytest.raises(Refusal, match="WSJ, line 25, starts a <DOC> that never ends"):
        read(path)
