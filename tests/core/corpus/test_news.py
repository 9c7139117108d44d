import io
import json

import docx
import pytest

from core.base.errors import Refusal
from core.corpus.imports import Doubt
from core.tables.input_files import Omission
from tests.core.corpus.corpora import CASES, read, write

FERRY = (
    "Fares on the island ferry will rise by four percent in April. "
    "The operator blamed the cost of fuel."
)
PIER = "The council has made a foolish bargain. It should think again before the summer."
BOTH = [
    ("Ferry fares to rise in spring", "2021-03-03", FERRY),
    ("Paying for the pier, part 1", "2021-03-04", PIER),
]
GERMAN = {
    "1 of 2 DOCUMENTS": "Dokument 1 von 2",
    "2 of 2 DOCUMENTS": "Dokument 2 von 2",
    "March 3, 2021 Wednesday": "Mittwoch 3. März 2021",
    "Mar 3, 2021": "3. März 2021",
    "March 4, 2021 Thursday": "Donnerstag 4. März 2021",
    "Mar 4, 2021": "4. März 2021",
    "20 words": "20 Wörter",
    "End of Document": "Dokumentende",
    "Body": "Textkörper",
}
# No reader knows these labels, so only the layout can place them.
LABELS = {
    "BYLINE": "VON",
    "SECTION": "TEIL",
    "LENGTH": "UMFANG",
    "LOAD-DATE": "STAND",
    "Byline": "Von",
    "Section": "Teil",
    "Length": "Umfang",
    "Load-Date": "Stand",
    "Author": "Von",
    "Full text": "Wortlaut",
    "Publication title": "Blatt",
    "Title": "Kopf",
    "Publication date": "Erschienen",
    "ProQuest document ID": "ProQuest-Dokument-ID",
}


def summary(articles):
    return [(each.title, each.date, " ".join(each.text.split())) for each in articles]


def word_file(paragraphs, title=""):
    document = docx.Document()
    if title:
        document.add_heading(title, 0)
    for paragraph in paragraphs:
        document.add_paragraph(paragraph)
    document.save(content := io.BytesIO())
    return content.getvalue()


def translated(name):
    def words(text):
        for english, other in (GERMAN | LABELS).items():
            text = text.replace(english, other)
        return text

    if name.endswith("DOCX"):
        return word_file(words(each.text) for each in docx.Document(CASES / name).paragraphs)
    return words((CASES / name).read_text(encoding="utf-8"))


@pytest.mark.parametrize("is_translated", [False, True])
@pytest.mark.parametrize(
    "name", ["nexis_classic.TXT", "nexis_uni.DOCX", "proquest.txt", "factiva.html"]
)
def test_a_download_gives_its_articles_in_any_language(tmp_path, name, is_translated):
    path = write(tmp_path / name, translated(name)) if is_translated else CASES / name
    articles, remarks = read(path)

    assert summary(articles) == BOTH
    assert [each.source for each in articles] == ["Harbour Courier"] * 2
    assert [each.extra["byline"] for each in articles] == ["Tessa Quill", "Odo Brandt"]
    assert remarks.lines() == []
    if "nexis" in name:
        assert [each.extra["section"] for each in articles] == ["NEWS", "EDITORIAL"]


def test_a_section_suggests_a_type_and_gives_it_once_mapped():
    articles, remarks = read(CASES / "nexis_classic.TXT", values={"Editorial": "editorial"})

    assert [each.type for each in articles] == [None, "editorial"]
    assert remarks.suggested_types == {"NEWS": "news"}


def test_turns_in_a_transcript_are_not_taken_for_fields(tmp_path):
    turns = "QUILL: Is it foolish?\n\nBRANDT: It is."
    text = (CASES / "nexis_classic.TXT").read_text(encoding="utf-8")
    text = text.replace("The council has made a foolish bargain.", turns)
    text = text.replace("It should think again before\nthe summer.", "QUILL: Thank you.")

    assert read(write(tmp_path / "a.txt", text))[0][1].text == f"{turns}\n\nQUILL: Thank you."


def test_factiva_is_read_without_its_indexing_too(tmp_path):
    page = f"""<html><div class="article enArticle"><div>Opinion</div>
        <div id="hd"><span class="enHeadline">Paying for the pier, part 1</span></div>
        <div class="author">Odo Brandt</div><div>20 words</div><div>4 March 2021</div>
        <div>15:32</div><div>Harbour Courier</div><div>HARCOU</div>
        <p class="articleParagraph">{PIER}</p><p>Document HARCOU0020210304eh3400001</p></div>"""
    [article], _ = read(write(tmp_path / "f.htm", page))

    assert summary([article]) == BOTH[1:]
    assert (article.source, article.extra["section"]) == ("Harbour Courier", "Opinion")


PAGE = f"""<!DOCTYPE html><title>Courier</title><script>var a = "<p>no</p>";</script>
<meta property="article:published_time" content="2021-03-04T09:00:00Z"><nav><p>Home</p></nav>
<div class="has-sidebar"><article><h1>Paying for the pier, part 1</h1><p class="byline">Odo</p>
<p>{PIER}</p><figure><figcaption>The pier</figcaption></figure></article>
<div class="comments"><p>First!</p></div></div><footer><p>All rights reserved.</p></footer>"""


def test_word_html_and_markdown_files_hold_one_article_each(tmp_path):
    title = BOTH[1][0]
    write(tmp_path / "editorials" / "a.docx", word_file([PIER], title))
    write(tmp_path / "editorials" / "b.html", PAGE)
    write(tmp_path / "editorials" / "c.md", f"---\ntitle: {title}\ndate: 2021-03-04\n---\n{PIER}")
    articles, _ = read(tmp_path)

    assert summary(articles) == [(title, "", PIER), BOTH[1], BOTH[1]]
    assert [(each.key, each.type) for each in articles] == [(key, "editorial") for key in "abc"]


@pytest.mark.parametrize("columns", [{}, {"text": "fields.bodyText"}])
def test_articles_that_lie_deep_in_json_are_found(tmp_path, columns):
    answer = json.loads((CASES / "guardian_api.json").read_bytes())
    pages = [{"response": {"results": [each]}} for each in answer["response"]["results"]]
    lines = write(tmp_path / "pages.jsonl", "\n".join(map(json.dumps, pages)))

    for path in (CASES / "guardian_api.json", lines):
        assert summary(read(path, columns=columns)[0]) == BOTH


def test_nested_names_give_the_source_but_an_authors_id_is_not_the_articles(tmp_path):
    record = {"source": {"id": 1, "name": "Courier"}, "author": {"id": 7}, "content": PIER}
    lists = {"news": [record], "letters": [{"content": FERRY}]}
    articles, _ = read(write(tmp_path / "a.json", json.dumps(lists)))

    assert [(each.source, each.text) for each in articles] == [("Courier", PIER), ("", FERRY)]
    assert articles[0].key.startswith("article-")


UNREAD = {
    "a.pdf": (b"%PDF-1.7", Omission.PDF),
    "a.rtf": (rb"{\rtf1\ansi Text}", Omission.WORD_PROCESSOR),
    "rtf.txt": (rb"{\rtf1\ansi Text}", Omission.WORD_PROCESSOR),
    "ris.txt": ("TY  - NEWS\nTI  - Fares\nER  -\n", Omission.REFERENCES),
    "feed.txt": ("<?xml version='1.0'?><rss/>", Omission.MACHINE_FORMAT),
    "westlaw.txt": (f"{FERRY}\nEnd of Document\n{PIER}\nEnd of Document", Omission.OTHER_DOWNLOAD),
    "cell.csv": ('text\n"{""status"": ""ok""}"\n', Omission.JSON_AS_TEXT),
}


@pytest.mark.parametrize("name", UNREAD)
def test_what_is_not_prose_is_refused_with_directions(tmp_path, name):
    content, cause = UNREAD[name]
    with pytest.raises(Refusal) as refusal:
        read(write(tmp_path / name, content))

    assert cause.value in str(refusal.value)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "count"),
    [("nexis.txt", 10), ("nexis_uni.docx", 10), ("factiva.html", 2), ("guardian.json", 1)],
)
def test_real_downloads_give_described_articles_without_their_fields(real_data, name, count):
    articles, _ = read(real_data / "exports" / name)

    assert len({each.key for each in articles}) == count
    assert all(each.title and each.source and len(each.date) == 10 for each in articles)
    leftovers = ("<", "load-date", "copyright 20", "length:", "end of document", "job number")
    assert not [word for each in articles for word in leftovers if word in each.text.lower()]


@pytest.mark.parametrize("last", ["", "CORRECTION-DATE: March 9, 2021\n\n"])
def test_a_run_of_captions_leaves_no_closing_field_in_the_body(tmp_path, last):
    captions = "GRAPHIC: The pier at dawn.\n\n" + "A gull flies over the harbour.\n\n" * 5
    download = (CASES / "nexis_classic.TXT").read_text("utf-8")
    download = download.replace("PUBLICATION-TYPE", f"{captions}{last}PUBLICATION-TYPE")
    articles, _ = read(write(tmp_path / "nexis.txt", download))
    assert summary(articles) == BOTH


def test_a_listing_of_reddit_posts_gives_their_texts_and_dates(tmp_path):
    post = {"id": "a1", "title": "The pier", "selftext": PIER, "created_utc": 1614852000.0}
    listing = {"kind": "Listing", "data": {"children": [{"kind": "t3", "data": post}]}}
    articles, _ = read(write(tmp_path / "posts.json", json.dumps(listing)))
    assert summary(articles) == [("The pier", "2021-03-04", PIER)]


def test_articles_that_a_service_cut_short_are_listed(tmp_path):
    given = [{"title": "Cut", "content": "It is… [+2345 chars]"}, {"title": "All", "content": PIER}]
    _, remarks = read(write(tmp_path / "news.json", json.dumps({"articles": given})))
    assert list(remarks.doubts[Doubt.CUT_SHORT]) == ["Cut"]


def test_a_word_articles_byline_and_date_are_not_in_its_body(tmp_path):
    paragraphs = ["By Odo Brandt", "Thursday, March 4, 2021", PIER]
    [article], _ = read(write(tmp_path / "a.docx", word_file(paragraphs, BOTH[1][0])))

    assert (summary([article]), article.extra["byline"]) == ([BOTH[1]], "Odo Brandt")


@pytest.mark.parametrize(
    ("date", "time", "word"),
    [
        ("4 März 2021", "08:15", "Dokument"),
        ("4 mars 2021", "08h15", "Document"),
        ("4 de marzo de 2021", "08:15", "Documento"),
        ("4 марта 2021 г.", "08:15", "Документ"),
        ("2021 年 3 月 4 日", "08:15", "文書"),
    ],
)
def test_factiva_is_read_whatever_the_language_of_the_account(tmp_path, date, time, word):
    lines = [f'<span class="enHeadline">{BOTH[1][0]}</span>', "15 mots", date, time, "Courier"]
    page = (
        f'<html><div class="article enArticle"><div>{"</div><div>".join(lines)}</div>'
        f'<p class="articleParagraph">{PIER}</p><p>{word} HARCOU0001</p></div></html>'
    )
    [article], _ = read(write(tmp_path / "a.html", page))

    assert (summary([article]), article.source, article.key) == ([BOTH[1]], "Courier", "HARCOU0001")


@pytest.mark.parametrize(
    "labels",
    [
        "Auteur |Texte intégral |Publication |Date de publication |ID de document ProQuest ",
        "Autor|Texto completo|Publicación|Fecha de publicación|ID de documento de ProQuest",
        "Autore|Testo completo|Titolo pubblicazione|Data di pubblicazione|ID documento ProQuest",
    ],
)
def test_proquest_is_read_whatever_the_language_of_the_account(tmp_path, labels):
    text = (CASES / "proquest.txt").read_text(encoding="utf-8")
    english = "Author|Full text|Publication title|Publication date|ProQuest document ID"
    for ours, theirs in zip(english.split("|"), labels.split("|"), strict=True):
        text = text.replace(ours, theirs)
    articles, _ = read(write(tmp_path / "a.txt", text))

    assert (summary(articles), {it.source for it in articles}) == (BOTH, {"Harbour Courier"})


def test_nexis_fields_may_follow_the_body_and_the_headline_precede_the_date():
    articles, _ = read(CASES / "nexis_fields_last.txt")
    assert [(it.title, it.source, it.date, it.text) for it in articles] == [
        ("Ferry fares to rise in spring", "Island Wire", "2021-03-03", FERRY),
        (
            *("Pier reopens", "Island Wire", "2021-03-04"),
            "The pier reopened on Thursday after a winter of repairs.\n\nTraffic was light.",
        ),
        (
            *("Paying for the pier", "Harbour Courier", "2021-03-04"),
            "The council has made a foolish bargain.",
        ),
    ]
    assert articles[0].extra["section"] == "Politics"


def changed_nexis(tmp_path, old, new):
    text = (CASES / "nexis_classic.TXT").read_text(encoding="utf-8").replace(old, new, 1)
    article = read(write(tmp_path / "a.txt", text))[0][0]
    assert (article.title, article.date, article.text) == BOTH[0]
    return article.extra


@pytest.mark.parametrize("before", ["LOAD-DATE:", "PUBLICATION-TYPE:"])
def test_a_correction_is_a_field_however_many_paragraphs_it_has(tmp_path, before):
    correction = "CORRECTION-DATE: March 9, 2021\n\nCORRECTION: It is five.\n\nWe regret it.\n\n"
    extra = changed_nexis(tmp_path, before, correction + before)
    assert extra["correction"] == "It is five. We regret it."


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_an_edition_and_a_section_may_run_over_two_lines(tmp_path, gap):
    edition = f"Wednesday{gap}{' ' * 30}Edition 1;{gap}{' ' * 28}Island Edition"
    assert changed_nexis(tmp_path, "Wednesday", edition)["edition"] == "Edition 1; Island Edition"
    extra = changed_nexis(
        tmp_path, "SECTION: NEWS", f"EDITION: Late{gap}City\n\nSECTION: HOME{gap}NEWS"
    )
    assert (extra["edition"], extra["section"]) == ("Late City", "HOME NEWS")
    assert extra["byline"] == "Tessa Quill"


def test_europresse_gives_each_of_its_articles():
    articles, _ = read(CASES / "europresse.html")
    assert [(it.title, it.source, it.date, it.text) for it in articles] == [
        ("Fares rise", "Harbour Post", "2024-03-04", "Fares rose on Monday. Traffic was light."),
        (
            "A bad plan",
            "Valley Times",
            "2024-03-05",
            "The plan is a disgrace. Nobody should accept it.",
        ),
        (
            "Bridge shut",
            "Harbour Post",
            "2024-03-08",
            "The bridge shut at noon. The vote was close.",
        ),
    ]


@pytest.mark.parametrize("part", ["<article><h2>A</h2>{}</article>", "<div><h1>A</h1>{}</div>"])
def test_a_page_of_several_articles_is_never_one(tmp_path, part):
    page = "".join(part.format(f"<p>{text}</p>") for text in (FERRY, PIER))
    with pytest.raises(Refusal, match="a page of several articles"):
        read(write(tmp_path / "a.html", page))


def test_teasers_and_comments_do_not_make_a_page_one_of_several_articles(tmp_path):
    page = f"<article><h1>A</h1><p>{FERRY}</p></article><article><h3>B</h3><p>{PIER}</p></article>"
    assert [it.text for it in read(write(tmp_path / "a.html", page))[0]] == [FERRY]
