import bz2
import csv
import gzip
import io
import json
import lzma
import pickle
import sqlite3
import zipfile
from contextlib import closing
from datetime import datetime

import krippendorff
import ncompress
import openpyxl
import pandas
import pyreadstat
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.base.errors import Refusal
from core.tables.columns import TEXT, InputColumn
from core.tables.input_files import HEAD_BYTES, Omission
from core.tables.mapping import FileOptions, TableMapping
from core.tables.reading import open_table
from core.tables.writing import write_table
from tests.annotator.cli.running import run
from tests.core.corpus.corpora import CASES, write
from tests.core.corpus.corpora import read as read_corpus

COLUMNS = [InputColumn("id"), TEXT]
ROWS = [("1", 'The café said "no", twice; then left.'), ("2", "One.\nTwo | three.")]
RECORDS = [{"id": int(id), "text": text} for id, text in ROWS]


def separated(separator=",", header=("id", "text"), end="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows([header, *ROWS])
    return text.getvalue()


def workbook(*sheets):
    book = openpyxl.Workbook()
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(**files):
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for name, text in files.items():
            archive.writestr(f"{name}.csv", text)
    return content.getvalue()


def read(path, chosen=None):
    with open_table(path, COLUMNS, TableMapping(columns=chosen or {})) as table:
        table.require("text")
        return [(row["id"], row["text"]) for row in table.rows]


def cells(path, options=FileOptions(), **others):  # noqa: B008
    with open_table(path, COLUMNS, TableMapping(file=options), **others) as table:
        return table.header, [list(row.cells.values()) for row in table.rows]


SAVED = {
    "plain.csv": separated(),
    "semicolons.csv": "sep=;\n" + separated(";"),
    "tabs.tsv": separated("\t"),
    "bars.txt": separated("|"),
    "windows.csv": separated(end="\r\n").encode("cp1252"),
    "coloured.csv": separated(header=("\x1b[1;32mid\x1b[0m", "\x1b[1mtext\x1b[m\x1b[K")),
    "coloured.json": json.dumps([{"id": id, "text": f"\x1b[32m{it}\x1b[0m"} for id, it in ROWS]),
    "marked.csv": separated().encode("utf-8-sig"),
    "unicode.txt": separated("\t").encode("utf-16"),
    "titled.csv": "Text\nSaved on Friday, at noon\n\n" + separated(";") + ";\n\n",
    "other names.csv": separated(header=(" ID ", "Sentence")),
    "header again.csv": separated() + "id,text\n",
    "chat.csv": f"```csv\n{separated()}```\n",
    "chat.json": f"```json\n{json.dumps(RECORDS, indent=2)}\n```",
    "chat.jsonl": "\n".join(["```", *map(json.dumps, RECORDS), "```"]),
    "packed.csv.gz": gzip.compress(separated().encode()),
    "packed.csv.bz2": bz2.compress(separated().encode()),
    "packed.csv.xz": lzma.compress(separated().encode()),
    "packed.csv.Z": ncompress.compress(separated().encode()),
    "packed.zip": zipped(table=separated()),
    "lines.jsonl": "\n\n".join(map(json.dumps, RECORDS)),
    "lines.json": "\ufeff" + "\r\n".join(map(json.dumps, RECORDS)),
    "powershell.json": json.dumps(RECORDS, ensure_ascii=False).encode("utf-16"),
    "windows.json": json.dumps(RECORDS, ensure_ascii=False).encode("cp1252"),
    "array.json": json.dumps(RECORDS, indent=2),
    "wrapped.json": json.dumps({"count": 2, "articles": RECORDS}),
    "pandas.json": json.dumps(
        {"id": {"0": 1.0, "1": 2.0}, "text": dict(enumerate(dict(ROWS).values()))}
    ),
    "split.json": json.dumps({"columns": ["id", "text"], "index": [0, 1], "data": ROWS}),
    "book.xlsx": workbook(
        [["Read me"]], [["My table"], [], ["Id", "Body"], [1, ROWS[0][1]], ROWS[1]]
    ),
    "book.csv": workbook([("id", "text"), *ROWS]),
}


@pytest.mark.parametrize("name", SAVED)
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, name):
    assert read(write(tmp_path / name, SAVED[name])) == ROWS


@pytest.mark.parametrize("mark", ["NA", "nan", "<NA>", "#N/A", "NULL"])
@pytest.mark.parametrize(
    "table",
    [
        "id,title,source,date,type,text\n_,_,_,_,_,It rained.\n_,Nan,_,_,_,It hailed.\nc,_,_,_,_,_",
        "debate,speaker,vote,mentions,text\nLevy,Lee,yes,_,Ms Cho errs.\nLevy,Cho,no,_,No.\n"
        "Levy,_,_,_,Order.\nLevy,Poe,_,_,_\n_,Fox,no,_,Which?",
    ],
)
def test_a_mark_for_a_missing_value_reads_as_an_empty_cell(tmp_path, table, mark):
    def imported(cell):
        found, remarks = read_corpus(write(tmp_path / "t.csv", table.replace("_", cell)))
        return found, remarks.lines()

    assert imported(mark) == imported("")
    assert imported("")[0]


def test_na_may_be_a_label_an_evaluator_or_a_value_of_the_users_own(tmp_path):
    columns = [InputColumn(name) for name in ("label", "evaluator", "note")]
    path = write(tmp_path / "t.csv", "label,evaluator,note,region\nNA,NA,NA,NA")
    with open_table(path, columns) as table:
        [row] = table.rows

    assert [row[column.name] for column in columns] == ["NA", "NA", ""]
    assert row.others == {"region": "NA"}


@pytest.mark.parametrize("suffix", [".csv", ".xlsx", ".jsonl"])
def test_what_aisle_writes_comes_back_unchanged(tmp_path, suffix):
    texts = ["=1+1", "'=1+1", "'Tis so", "''-2", "@home", "+1", "a\x0cb", "_x000C_", "👩‍💻 课樊"]
    write_table(path := tmp_path / f"out{suffix}", ["id", "text"], enumerate(texts))

    assert [text for _, text in read(path)] == texts


@given(
    st.lists(st.text('ab ,;|\t"é\n', min_size=1).map(lambda text: f"x{text}x"), min_size=1),
    st.sampled_from(",;|"),
)
def test_any_text_survives_any_separator(tmp_path_factory, texts, separator):
    rows = [(str(number), text) for number, text in enumerate(texts)]
    csv.writer(content := io.StringIO(), delimiter=separator).writerows([("id", "text"), *rows])

    assert read(write(tmp_path_factory.mktemp("any") / "t.csv", content.getvalue())) == rows


@pytest.mark.parametrize("text", ["crews课樊唤榔who", "the game €5", "Café charset=windows-1252"])
def test_utf_8_is_never_taken_for_windows_text(tmp_path, text):
    assert read(write(tmp_path / "t.csv", f"id,text\n1,{text}")) == [("1", text)]


def test_a_large_file_is_read_whichever_character_its_head_ends_in(tmp_path):
    text = "é" * (HEAD_BYTES // 2)
    assert read(write(tmp_path / "t.csv", f"id,text\n12,{text}\n")) == [("12", text)]


@pytest.mark.parametrize("second", ['Then "he" left.', 'It ended."'])
def test_stray_quotes_in_a_tsv_swallow_no_rows(tmp_path, second):
    path = write(tmp_path / "t.tsv", f'id\ttext\n1\t"It began.\n2\t{second}\n')
    assert read(path) == [("1", '"It began.'), ("2", second)]


def test_a_single_column_keeps_its_commas(tmp_path):
    path = write(tmp_path / "t.csv", "text\nOne, two\nThree, four\n")
    assert read(path) == [("", "One, two"), ("", "Three, four")]


def test_a_wide_table_has_its_first_full_row_as_the_header(tmp_path):
    path = write(tmp_path / "t.csv", "Our ratings\nunit;A;B\n1;x;\n2;;y\n")
    assert cells(path) == (("unit", "A", "B"), [["1", "x", ""], ["2", "", "y"]])


def test_a_list_without_a_header_loses_no_row(tmp_path):
    path = write(tmp_path / "t.txt", "; a comment\ngood\t1\nbad\t-1\n")
    expected = ("1", "2"), [["good", "1"], ["bad", "-1"]]
    assert cells(path, headerless=True, comments=(";",)) == expected


def test_a_workbook_gives_dates_and_numbers_as_they_are_shown(tmp_path):
    path = write(tmp_path / "t.xlsx", workbook([("id", "text"), (7.0, datetime(2020, 6, 30))]))
    assert read(path) == [("7", "2020-06-30")]


def test_a_key_that_first_comes_late_in_json_lines_is_read(tmp_path):
    lines = ['{"text": "a"}'] * 100 + ['{"text": "b \\ud83d", "id": 9}']
    assert read(write(tmp_path / "t.jsonl", "\n".join(lines)))[-1] == ("9", "b ?")


def test_a_chosen_column_wins_over_one_with_our_name(tmp_path):
    path = write(tmp_path / "t.csv", "id,text,Inhalt\n1,short,long\n")
    assert read(path, {"Text": "inhalt", "id": "-"}) == [("", "long")]


def test_a_column_chosen_the_wrong_way_round_is_explained(tmp_path):
    with pytest.raises(Refusal, match="Put Aisle's name first"):
        read(write(tmp_path / "t.csv", separated()), {"Inhalt": "text"})


REFUSED = {
    "comma.csv": ("id,text\n1,Fine\n\n2,One, two\n", "row 4, has more cells"),
    "quote.csv": ('id,text\n1,Fine\n2,"Open\n3,More\n', "row 3, has a quotation mark"),
    "twice.csv": ("text,Text\na,b\n", "two columns called"),
    "other.csv": ("Nr,Inhalt\n1,a\n", "“Nr” and “Inhalt”.*--column text="),
    "empty.csv": ("\n\n", "is empty"),
    "broken.jsonl": ('{"text": "a"}\n{"text": }\n', "line 2, is not valid JSON"),
    "numbers.json": ("[1, 2]", "row 1, is not a JSON object"),
    "cut.csv.gz": (SAVED["packed.csv.gz"][:-12], "damaged or cut short"),
    "cut.xlsx": (SAVED["book.xlsx"][:900], "can't be read as a workbook"),
    "old.xls": (b"\xd0\xcf\x11\xe0 and more", "Save it as plain xlsx"),
    "picture.csv": (b"\x89PNG\r\n\x00\x81", "not text, nor any format"),
    "cut.dta": (b"<stata_dta><header>", "can't be read as a Stata or SPSS file"),
    "two.zip": (zipped(one=separated(), two=separated()), "holds several files"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_a_refusal_names_the_file_the_place_and_the_cause(tmp_path, name):
    content, message = REFUSED[name]
    with pytest.raises(Refusal, match=f"{name}.*{message}"):
        read(write(tmp_path / name, content))


def test_the_real_sentences_without_a_header_or_quoting_all_come_in(real_data):
    path = real_data / "sentences" / "nyt_editorial" / "nytEditorialSnippets_GroundTruth.txt"
    assert len(cells(path, headerless=True)[1]) == 5190


@pytest.mark.parametrize(
    ("name", "first"),
    [
        ("enc_cp1250.csv", "Lech Wałęsa met Miloš Čermák in Łódź. It went well."),
        ("enc_macroman.csv", "The mayor said “no” to the café’s plan — again. It is a naïve idea."),
    ],
)
def test_the_encoding_is_detected(name, first):
    assert read(CASES / name)[0] == ("1", first)


def test_a_stray_byte_in_utf_8_is_refused_by_its_line_and_garbles_nothing(tmp_path):
    with pytest.raises(Refusal, match="line 4, is not text in UTF-8"):
        read(CASES / "enc_utf8_one_stray_byte.csv")
    with pytest.raises(Refusal, match="line 3, is not text in UTF-8"):
        read(write(tmp_path / "t.csv", "id,text\n1,Café\n".encode() + b"2,It\x92s"))


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("gb18030", "政府今天宣布了新的经济政策，反对党表示不满。"),
        ("cp932", "政府は今日、新しい経済政策を発表しました。"),
        ("cp949", "정부는 오늘 새로운 경제 정책을 발표했습니다."),
        ("cp874", "รัฐบาลประกาศนโยบายเศรษฐกิจใหม่ในวันนี้"),
        ("cp1251", "Правительство объявило о новой экономической политике."),
    ],
)
def test_older_encodings_are_not_taken_for_utf_8_with_stray_bytes(tmp_path, encoding, text):
    assert read(write(tmp_path / "t.csv", f"id,text\n1,{text}".encode(encoding))) == [("1", text)]


def test_a_chosen_encoding_is_used_and_a_line_that_breaks_it_is_named(tmp_path):
    path = write(tmp_path / "t.csv", "id,text\n1,Όχι".encode("cp1253"))
    assert cells(path, options=FileOptions("cp1253"))[1] == [["1", "Όχι"]]
    with pytest.raises(Refusal, match="line 2, is not text in UTF-8"):
        cells(path, options=FileOptions("utf-8"))
    with pytest.raises(Refusal, match="not an encoding"):
        FileOptions("zip")


def test_every_sheet_is_read_or_listed_and_so_is_a_formula_without_a_value(tmp_path):
    first, second = [("id", "text"), (1, "One"), (2, "=A1")], [("Body", "id"), ("Three", 3)]
    path = write(tmp_path / "t.xlsx", workbook([["Read me"]], first, second))

    with open_table(path, COLUMNS) as table:
        rows = [(row.sheet, row["text"]) for row in table.rows]

    assert rows == [("Sheet2", "One"), ("Sheet2", ""), ("Sheet3", "Three")]
    assert [(part.place.split(", ", 1)[1], part.cause) for part in table.left_out] == [
        ("sheet “Sheet2”, cell B3", Omission.NO_VALUE),
        ("sheet “Sheet1”", Omission.OTHER_SHEET),
    ]
    assert cells(path, options=FileOptions(sheet="sheet3"))[1] == [["Three", "3"]]
    with pytest.raises(Refusal, match=r"no filled sheet “Ann”, only “Sheet1”"):
        cells(path, options=FileOptions(sheet="Ann"))


def test_an_exact_name_wins_over_one_with_punctuation(tmp_path):
    assert read(write(tmp_path / "t.csv", "_id,text,id\n9,A.,1\n")) == [("1", "A.")]


@pytest.mark.parametrize("ending", ["", ";"])
def test_rows_that_a_spreadsheet_took_for_one_cell_are_refused_for_that(tmp_path, ending):
    path = write(tmp_path / "t.csv", f'id,text{ending}\n"1,""One, two"""{ending}\n2,A.{ending}\n')
    with pytest.raises(Refusal, match="each row sits in one cell"):
        read(path)


@pytest.mark.parametrize(
    ("suffix", "options"),
    [
        ("dta", {"missing_user_values": {"tone": ["a"]}}),
        ("sav", {"missing_ranges": {"tone": [-99]}}),
        ("zsav", {"missing_ranges": {"tone": [-99]}, "compress": True}),
    ],
)
def test_stata_and_spss_give_value_labels_and_leave_missing_values_empty(tmp_path, suffix, options):
    missing = "a" if suffix == "dta" else -99
    frame = pandas.DataFrame({"text": ["Café.", "B.", "C.", "D."], "tone": [1, 2, missing, None]})
    save = pyreadstat.write_dta if suffix == "dta" else pyreadstat.write_sav
    labels = {"tone": {1: "good", missing: "refused"}}
    save(frame, path := tmp_path / f"t.{suffix}", variable_value_labels=labels, **options)

    with open_table(path, COLUMNS) as table:
        rows = [(row["text"], row.cells["tone"], row.cells["tone.code"]) for row in table.rows]

    assert rows == [("Café.", "good", "1"), ("B.", "2", "2"), ("C.", "", ""), ("D.", "", "")]
    assert table.others == ["tone"]
    assert [article.text for article in read_corpus(tmp_path)[0]] == list(frame["text"])


@pytest.mark.parametrize("count", [5_000, 10_001])
@pytest.mark.parametrize("suffix", ["dta", "sav", "por"])
def test_a_long_stata_or_spss_file_gives_each_row_once(tmp_path, suffix, count):
    frame = pandas.DataFrame({"ID": range(count), "TEXT": "A."})
    getattr(pyreadstat, f"write_{suffix}")(frame, path := tmp_path / f"t.{suffix}")

    assert read(path) == [(str(number), "A.") for number in range(count)]


@pytest.mark.parametrize(
    ("name", "content", "words"),
    [
        ("t.parquet", b"PAR1\x15\x04\0", "a Parquet file.*read_parquet"),
        ("renamed.csv", b"PAR1\x15\x04\0", "a Parquet file"),
        ("t.rds", gzip.compress(b"X\n\0\0\0\3"), "an RDS file.*readRDS"),
        ("t.RData", gzip.compress(b"RDX3\nX\n\0"), "an RData file"),
        ("t.pkl", pickle.dumps(RECORDS), "a Python pickle"),
        ("t.numbers", zipped(one="a", two="b"), "a Numbers spreadsheet.*xlsx"),
        ("t.qdpx", zipped(one="a", two="b"), "a REFI-QDA project"),
        ("t.mx22", b"SQLite format 3\0" + bytes(200), "a MAXQDA project"),
        ("t.db", b"SQLite format 3\0" + bytes(200), "SQLite database.*CSV"),
        ("t.7z", b"7z\xbc\xaf\x27\x1c\0", "a 7z or RAR archive.*Unpack"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.parametrize("reader", [read, read_corpus])
def test_a_known_format_is_refused_by_name_with_a_way_out(tmp_path, reader, name, content, words):
    with pytest.raises(Refusal, match=f"{name} is .*{words}"):
        reader(write(tmp_path / name, content))


def test_an_object_is_a_cell_and_so_is_each_of_its_values(tmp_path):
    record = {"id": 1, "data": {"text": "A.", "more": {"topic": "tax"}}, "tags": [{"n": 2}]}
    with open_table(write(tmp_path / "t.json", json.dumps([record])), COLUMNS) as table:
        [row] = table.rows

    assert (row["text"], json.loads(row.cells["data"])) == ("A.", record["data"])
    assert table.others == ["data", "tags"]
    assert row.others == {"tags": '[{"n": 2}]', "data.more.topic": "tax"}


@pytest.mark.parametrize("name", ["t.jsonl", "t.csv", "t.xlsx"])
def test_a_path_leads_through_lists_and_through_json_in_a_cell(tmp_path, name):
    reply = {"parts": [{"said": '```json\n{"words": "A."}\n```'}]}
    path = tmp_path / name
    write_table(path, ["id", "reply"], [(1, reply if "json" in name else json.dumps(reply))])

    assert read(path, {"text": "reply.parts.0.said.words"}) == [("1", "A.")]
    with pytest.raises(Refusal, match="no column called text"):
        read(path, {"text": "reply.parts.1.said.words"})


@pytest.mark.parametrize("indent", [None, 1])
def test_a_long_json_array_is_read_piece_by_piece(tmp_path, indent):
    rows = [(str(n), f'é\\"],{n}' * (40_000 if n == 7 else n % 9 + 1)) for n in range(9_000)]
    text = json.dumps([{"id": id, "text": text, "ok": True} for id, text in rows], indent=indent)
    assert read(write(tmp_path / "t.json", text)) == rows

    with open_table(write(tmp_path / "t.json", text[:-1]), COLUMNS) as table:
        assert next(table.rows)["id"] == "0"
        with pytest.raises(Refusal, match=f"line {len(text.splitlines()):,}, is not valid JSON"):
            list(table.rows)


def deflated(content):
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("t.csv", content)
    return packed.getvalue()


@pytest.mark.parametrize("pack", [deflated, gzip.compress, lambda it: deflated(gzip.compress(it))])
def test_a_bomb_is_refused_before_its_first_row_and_an_honest_file_is_not(tmp_path, pack):
    bomb = write(tmp_path / "bomb", pack(b"id,text\n" + b"1,A.\n" * 8_000_000))
    with pytest.raises(Refusal, match="200 times its size"), open_table(bomb, COLUMNS):
        pytest.fail("It was opened.")

    rows = [
        (str(number), "The same words again. " * 40 + str(number**5)) for number in range(20_000)
    ]
    honest = "\n".join(map(",".join, [("id", "text"), *rows])).encode()
    assert len(read(write(tmp_path / "honest", pack(honest)))) == len(rows)


@pytest.mark.parametrize("verb", ["agreement", "merge"])
def test_another_programs_database_is_named_where_a_study_or_a_packet_may_stand(study, verb):
    with closing(sqlite3.connect(path := study.path.with_name("coded.mx24"))) as database:
        database.execute("CREATE TABLE codes (name)")

    assert "MAXQDA" in run(verb, *[study.path] * (verb == "merge"), path, status=1).stderr


def test_judgments_in_a_folder_of_stata_files_give_their_alpha(tmp_path):
    ann, bob = [1, 2, 2, 1, 2, 1, 1, 2], [1, 2, 2, 1, 1, 1, 2, 2]
    frame = pandas.DataFrame({"id": range(8), "Ann": ann, "Bob": bob})
    labels = {name: {1: "fact", 2: "opinion"} for name in ("Ann", "Bob")}
    pyreadstat.write_dta(frame, tmp_path / "coders.dta", variable_value_labels=labels)

    alpha = krippendorff.alpha([ann, bob], level_of_measurement="nominal")
    assert f"{alpha:.3f} (" in run("agreement", tmp_path).stdout


def test_a_codebooks_columns_are_chosen_as_any_tables_are(tmp_path):
    table = write(tmp_path / "t.csv", "Kategorie;Sinn\nclaim;asserts\nhedge;doubts\n")
    command = "codebook", tmp_path / "new.aisle", "--set", table, "--column", "label=Kategorie"

    assert "no column “Zweck”" in run(*command, "--column", "definition=Zweck", status=1).stderr
    assert "doubts" in run(*command, "--column", "definition=Sinn").stdout
