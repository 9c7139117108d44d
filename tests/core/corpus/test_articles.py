import pytest

from core.base.errors import Refusal
from core.corpus.documents import Article, ArticleType, Split
from core.corpus.imports import Doubt
from core.tables.dates import DateOrder
from core.tables.input_files import Omission
from core.tables.mapping import FileOptions
from core.text.sentences import sentence_spans
from tests.core.corpus.corpora import CASES, read, tar_bytes, write


def test_a_row_becomes_an_article_and_keeps_its_other_columns(tmp_path):
    table = "Headline,Genre,Outlet,ID,split,party,Body\nLevy,EDITORIAL,Post,a1,dev,Green,It is bad."
    articles, _ = read(write(tmp_path / "a.csv", table))

    type, split = ArticleType.EDITORIAL, Split.DEVELOPMENT
    assert articles == [
        Article("a1", "It is bad.", "Levy", type, "Post", "", split, {"party": "Green"})
    ]


def test_unknown_types_are_listed_and_can_be_mapped(tmp_path):
    path = write(tmp_path / "a.csv", "type,text\nOp-Ed,A.\nop ed,B.\nBlog,C.\nBlog,D.\n")
    articles, remarks = read(path, values={"Op-Ed": "Editorial"})

    assert [article.type for article in articles] == ["editorial", "editorial", None, None]
    assert articles[2].extra == {"type as given": "Blog"}
    assert remarks.doubts == {Doubt.TYPE: {"Blog": 2}}


def test_a_map_onto_nothing_that_aisle_knows_is_refused(tmp_path):
    with pytest.raises(Refusal, match="editorial, letter, news, business"):
        read(write(tmp_path / "a.csv", "text\nA.\n"), values={"Op-Ed": "opinion"})


def test_rows_without_text_are_listed(tmp_path):
    path = write(tmp_path / "a.csv", "id,text\n1,A.\n\n2, \n")
    assert read(path)[1].left_out == {Omission.NO_TEXT: [f"{path}, row 4"]}


def dated(tmp_path, typed, **settings):
    [article], remarks = read(write(tmp_path / "a.tsv", f"date\ttext\n{typed}\tA."), **settings)
    return article, remarks


@pytest.mark.parametrize(
    "typed",
    [
        *("2020-06-30", "2020/6/30", "20200630", "30/06/2020", "6/30/20", "30.06.2020", "44012"),
        *("June 30, 2020", "30 Jun 2020", "Tue, 30 Jun 2020 23:10:00 EDT", "2020-06-30T23:10Z"),
    ],
)
def test_a_date_is_read_as_people_spell_it(tmp_path, typed):
    assert dated(tmp_path, typed)[0].date == "2020-06-30"


@pytest.mark.parametrize(
    ("typed", "date"),
    [("June 2020", "2020-06"), ("2020", "2020"), ("30 June", ""), ("soon", ""), ("31/31/2020", "")],
)
def test_no_part_of_a_date_is_made_up(tmp_path, typed, date):
    assert dated(tmp_path, typed)[0].date == date


def test_a_date_that_can_be_read_two_ways_is_read_only_as_the_user_says(tmp_path):
    article, remarks = dated(tmp_path, "01/02/2024")
    assert (article.date, article.extra) == ("", {"date as given": "01/02/2024"})
    assert remarks.doubts == {Doubt.DATE_ORDER: {"01/02/2024": 1}}

    assert dated(tmp_path, "01/02/2024", dates=DateOrder.DAY_FIRST)[0].date == "2024-02-01"
    assert dated(tmp_path, "01/02/2024", dates=DateOrder.MONTH_FIRST)[0].date == "2024-01-02"
    assert dated(tmp_path, "2024/01/02", dates=DateOrder.DAY_FIRST)[0].date == "2024-01-02"


@pytest.mark.parametrize(
    ("others", "date"),
    [
        (["30/06/2024"], "2024-02-01"),
        (["6/30/2024", "2024-06-30"], "2024-01-02"),
        ([*["03/04/2024"] * 300, "30/06/2024"], "2024-02-01"),
        (["03/04/2024"], ""),
    ],
)
def test_a_tables_other_dates_settle_the_order_if_they_agree(tmp_path, others, date):
    rows = [f"Text {number}.,{typed}" for number, typed in enumerate(["01/02/2024", *others])]

    articles, _ = read(write(tmp_path / "a.csv", "\n".join(["text,date", *rows])))

    assert articles[0].date == date


def test_a_folder_of_text_files_takes_its_types_from_its_folders(tmp_path):
    folder = tmp_path / "corpus"
    write(folder / "Editorials" / "levy.txt", "A caf\xe9.\r\nGo.".encode("cp1252"))
    write(folder / "misc" / "pier.txt", "The pier.")
    for name in ("README.txt", ".DS_Store", "empty.txt", "photo.png"):
        write(folder / name, "" if name == "empty.txt" else "x")
    write(folder / "authors.csv", "file,author\nlevy,Ann\n")

    articles, remarks = read(folder)

    assert articles == [
        Article("levy", "A café.\nGo.", type=ArticleType.EDITORIAL),
        Article("pier", "The pier."),
    ]
    assert remarks.left_out == {
        Omission.NO_TEXT: [str(folder / "empty.txt")],
        Omission.UNKNOWN_FORMAT: [str(folder / "photo.png")],
        Omission.NO_TEXT_COLUMN: [str(folder / "authors.csv")],
    }


def test_a_table_that_a_spreadsheet_saved_as_txt_is_a_table(tmp_path):
    articles, _ = read(write(tmp_path / "a.txt", "id\ttext\n1\tA.\n2\tB.\n".encode("utf-16")))
    assert [article.key for article in articles] == ["1", "2"]


def test_an_archive_writes_nothing_whatever_its_names_say(tmp_path, monkeypatch):
    archive = write(
        tmp_path / "in" / "a.tar.gz", tar_bytes({"../up.txt": "Up.", "/top.txt": "Top."})
    )
    monkeypatch.chdir(archive.parent)

    assert [article.key for article in read(archive)[0]] == ["up", "top"]
    assert sorted(tmp_path.rglob("*")) == [archive.parent, archive]


def test_a_path_that_holds_nothing_is_refused_with_what_was_passed_over(tmp_path):
    with pytest.raises(Refusal, match=r"(?s)holds no articles or debates.*paper\.pdf"):
        read(write(tmp_path / "paper.pdf", b"%PDF-1.7"))


def test_json_may_give_a_text_as_paragraphs_and_a_date_as_pandas_does(tmp_path):
    line = '{"text": ["A b.", "C d."], "date": 1593475200000}'

    [article], _ = read(write(tmp_path / "a.jsonl", line))

    assert (article.text, article.date) == ("A b.\n\nC d.", "2020-06-30")


def test_a_second_column_that_is_empty_or_the_same_is_no_rival_of_the_text(tmp_path):
    articles, _ = read(write(tmp_path / "a.csv", "content,body\nOne.,One.\n,Two.\n"))
    assert [article.text for article in articles] == ["One.", "Two."]


def test_the_time_of_creation_is_the_date():
    assert [it.date for it in read(CASES / "created_at.csv")[0]] == ["2020-09-30", "2020-10-06"]


def test_a_column_of_dates_under_another_name_is_pointed_out_but_not_taken(tmp_path):
    path = write(
        tmp_path / "a.csv", "text,seen,words,url\nOne.,30 June 2020,20200,a.b/2020/06/30\n"
    )
    [article], remarks = read(path)

    assert (article.date, remarks.doubts) == ("", {Doubt.OTHER_DATES: {"seen": 1}})
    assert read(path, columns={"date": "-"})[1].doubts == {}


def test_words_about_markup_lose_nothing():
    [article], _ = read(CASES / "markup_in_prose.csv")
    assert [article.text[start:end] for start, end in sentence_spans(article.text)] == [
        "The page ended with </script> and nobody noticed.",
        "The clerk typed <!-- into the form and it broke.",
        "Fares rose again on Monday.",
        "The mayor was not pleased.",
    ]


def test_dates_follow_the_tables_order_wherever_they_stand_and_none_is_guessed():
    dates = [article.date for article in read(CASES / "dates.csv")[0]]
    day = "2024-02-01"

    assert dates[:8] == [day, "2024-02-13", day, day, day, day, "1968-11-03", "1972-03-15"]
    assert dates[8:] == [day, day, "", day, "", "", day]


def test_every_sheet_of_articles_is_read():
    assert len(read(CASES / "three_sheets_articles.xlsx")[0]) == 6


def test_html_in_a_cell_becomes_prose():
    first, second = read(CASES / "html.jsonl")[0]

    assert first.text.split("\n\n")[1] == "It is a foolish and wasteful plan."
    assert second.text.startswith(
        'The mayor’s wind farm plan is "a disgrace" to the town. Read the'
    )
    assert "editorial" not in second.text


def test_columns_are_joined_and_a_list_that_pandas_wrote_is_paragraphs(tmp_path):
    path = write(tmp_path / "a.csv", "title,Lead,rest\nFares,One.,\"['Two.', 'Three.']\"\n")
    [joined], _ = read(path, columns={"text": "title + lead"})

    assert (joined.title, joined.text, list(joined.extra)) == ("Fares", "Fares\n\nOne.", ["rest"])
    assert read(path, columns={"text": "rest"})[0][0].text == "Two.\n\nThree."


def test_a_date_against_the_order_that_is_used_is_listed(tmp_path):
    _, remarks = dated(tmp_path, "6/30/2020", dates=DateOrder.DAY_FIRST)
    assert remarks.doubts == {Doubt.MIXED_DATES: {"6/30/2020": 1}}


def test_a_detected_encoding_is_named_with_the_words_that_depend_on_it(tmp_path):
    table = "id,text\n1,The café in Besançon is closed.\n"
    old = write(tmp_path / "old.csv", table.encode("cp1252"))

    assert read(old)[1].lines()[1].endswith("as Windows-1252 (Western): café, Besançon")
    assert not read(old, file=FileOptions("cp1252"))[1].lines()
    assert not read(write(tmp_path / "new.csv", table))[1].lines()
