import pytest

from core.base.errors import Refusal
from core.corpus.imports import Doubt
from core.tables.input_files import Omission
from core.text.sentences import sentence_spans
from tests.core.corpus.corpora import CASES, TREC, read, tar_bytes, write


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


def document(tmp_path, key, markup, **settings):
    path = write(tmp_path / "file", f"<DOC>\n<DOCNO> {key} </DOCNO>\n{markup}\n</DOC>")
    [article], remarks = read(path, **settings)
    return article, remarks


def la_times(tmp_path, section, type, **settings):
    fields = f"<SECTION><P>{section}</P></SECTION><TEXT>It is.</TEXT><TYPE><P>{type}</P></TYPE>"
    return document(tmp_path, "LA010590-1", fields, **settings)


def test_the_la_times_keeps_its_types_sections_and_bylines(tmp_path, articles):
    found, _ = read(CASES / "trec_la_types.sgml")
    assert [(it.type, it.extra["section"]) for it in found] == [
        ("letter", "Metro; Letters Desk"),
        ("editorial", "Metro; Editorial Writers Desk"),
    ]
    assert articles["AP880212-9001"].extra == {
        "byline": "By A STAFF WRITER, Associated Press Writer",
        "dateline": "PORT ALDER, Maine (AP)",
    }


@pytest.mark.parametrize(
    ("section", "stated", "type"),
    [
        ("Part A; Page 1; Column 1; National Desk", "", "news"),
        ("Part 1; Page 2; Foreign Desk", "Brief; Wire", "news"),
        ("Business; Part D; Page 2; Financial Desk", "", "business"),
        ("Business; Part D; Page 2; Financial Desk", "Letter to the Editor", "letter"),
        ("Metro; Part B; Page 6; Metro Desk", "Series; Editorial", "editorial"),
        ("Business; Part D; Page 1; Financial Desk", "Column", None),
        ("Metro; Part B; Page 7; Op-Ed Desk", "", None),
        ("Sports; Part C; Page 1; Sports Desk", "", None),
    ],
)
def test_a_desk_gives_the_type_only_where_the_paper_states_no_other(
    tmp_path, section, stated, type
):
    assert la_times(tmp_path, section, stated)[0].type == type


def test_other_types_and_sections_are_listed_and_can_be_mapped(tmp_path):
    assert la_times(tmp_path, "Metro", "Opinion")[1].doubts == {Doubt.TYPE: {"Opinion": 1}}
    values = {"Opinion": "editorial", "Metro; Metro Desk": "none", "Sports; Sports Desk": "news"}
    assert la_times(tmp_path, "Metro", "Column; Opinion", values=values)[0].type == "editorial"
    assert la_times(tmp_path, "Metro; Page 1; Metro Desk", "", values=values)[0].type is None
    assert la_times(tmp_path, "Sports; Page 1; Sports Desk", "", values=values)[0].type == "news"


@pytest.mark.parametrize(
    ("name", "title", "date", "text"),
    [
        ("trec_fbis.sgml", "Fares Rise", "1994-03-15", "Fares rose on Monday. Traffic was light."),
        ("trec_la_table.sgml", "FARES", "1990-01-05", "Fares rose on Monday."),
        ("trec_declaration.xml", "Fares rise", "1988-02-12", "Fares rose on Monday."),
        ("trec_txt.sgml", "Ferry Fares", "1989-11-02", "Fares rose on Monday."),
    ],
)
def test_only_prose_is_the_text(name, title, date, text):
    [article], _ = read(CASES / name)
    assert (article.title, article.date, article.text) == (title, date, text)
    assert article.own_language is None


@pytest.mark.parametrize(
    "header",
    [
        "Language: <F P=105>Mandarin </F>\nArticle Type:CSO \n\n<F P=106> [Li\nWu] </F>\n [Text]",
        "Language: English\nArticle Type:BFN\n[Report by Ann Roe] [Excerpts]",
        "  BFN \n\n  [Text]",
    ],
)
def test_fbis_headers_and_marks_are_no_sentences(tmp_path, header):
    body = "Li [Wu] spoke. [passage omitted on\nthe weather] He left."
    article, _ = document(tmp_path, "FBIS4-1", f"<TEXT>\n{header} {body}</TEXT>")
    assert article.text == "Li [Wu] spoke. He left."


def test_the_financial_times_has_its_types_and_no_tables(tmp_path):
    table = "------------\nRoute      1991     1992\nWend       4.50     (7)\n------------"
    markup = (
        "<HEADLINE>\nFT  14 MAY 91 / {}\n</HEADLINE><TEXT>\nIt rose by\n3.5\n{}\nIt fell.</TEXT>"
    )
    titles = {"Leading Article: Fares": "editorial", "Letter: No": "letter", "Letter bomb": None}
    for title, type in titles.items():
        article, _ = document(tmp_path, "FT911-1", markup.format(title, table))
        assert (article.title, article.type) == (title, type)
        assert article.text == "It rose by 3.5\n\nIt fell."


def test_a_document_may_have_its_id_in_its_tag_and_a_root_around_it(tmp_path):
    markup = (
        '<FILE>\n<DOC id="AFP_ENG_20040102.0001" type="story" >\n<TEXT>It is.</TEXT></DOC></FILE>'
    )
    [article], _ = read(write(tmp_path / "afp.xml", markup))
    assert (article.key, article.source, article.date) == (
        "AFP_ENG_20040102.0001",
        "AFP",
        "2004-01-02",
    )
