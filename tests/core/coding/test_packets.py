import json
import sqlite3
import zipfile
from contextlib import closing
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest

from core.base.errors import Refusal
from core.coding.codebook.guidelines import set_guidelines
from core.coding.codebook.labels import Meaning
from core.coding.codebook.questions import DEFAULT_QUESTION
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds.drawing import draw_blocks
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Article
from core.corpus.store.documents import add_articles
from core.merging import merge_files
from tests.core.coding.town import (
    PROTOCOL,
    TEAM,
    fill_sheet,
    label_packet,
    read_sheet,
)


def everything_in(path):
    if path.suffix == ".xlsx":
        return str([list(sheet.values) for sheet in openpyxl.load_workbook(path)])
    if path.suffix == ".zip":
        return zipfile.Path(path, f"{path.stem}.html").read_text(encoding="utf-8")
    return path.read_bytes().decode(errors="replace")


@pytest.mark.parametrize("format", PacketFormat)
def test_a_packet_holds_its_evaluators_sentences_and_nothing_that_could_bias(drawn, send, format):
    bob = open_block(drawn, "Bob")
    for _ in bob.items:
        bob.set_note("BOB'S NOTE")
        bob.label(Meaning.NEGATIVE)
    anns = {item.text for item in open_block(drawn, "Ann").items}

    content = everything_in(send(format)["Ann"])

    assert {text for text in drawn.column("SELECT text FROM sentences") if text in content} == anns
    for secret in ("GAZETTE", "Gazette", "HEADLINE", "editorial", "Bob", "BOB", drawn.uid):
        assert secret not in content


def test_a_packets_tables_hold_no_label_and_it_is_one_file_while_in_use(drawn, send):
    open_block(drawn, "Bob").label(Meaning.NEGATIVE)
    path = send()["Ann"]

    with closing(sqlite3.connect(path)) as file:
        tables = file.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall()
        codebook = {
            "questions",
            "sqlite_sequence",
            "conditions",
            "labels",
            "former_labels",
            "former_spellings",
        }
        assert {name for (name,) in tables} == {"block", "items", "answers", *codebook}
        assert file.execute("SELECT * FROM answers").fetchall() == []
    with open_packet(path) as packet:
        packet.label(Meaning.FACT)
        assert {each.suffix for each in path.parent.iterdir()} == {".aisle-packet"}


def test_ids_do_not_show_which_sentences_are_shared(send):
    rows = [row for path in send("csv").values() for row in read_sheet(path)]

    assert list(rows[0]) == ["id", "text", "label"]
    assert (len({row["id"] for row in rows}), len({row["text"] for row in rows})) == (30, 24)


def test_a_workbook_has_the_guidelines_and_a_drop_down_of_the_labels(drawn, send):
    set_guidelines(drawn, "# Rules\n\nRead **each** sentence\ntwice.\n\n- No *rush*.")
    workbook = openpyxl.load_workbook(send("xlsx")["Ann"])

    [drop_down] = workbook["Sentences"].data_validations.dataValidation
    choices = drop_down.formula1.strip('"').split(",")
    assert str(drop_down.sqref) == "C2:C11"
    assert [DEFAULT_QUESTION.parse(choice) for choice in choices[:7]] == list(Meaning)
    lines = [line for (line,) in workbook["Guidelines"].values]
    assert lines[1:] == ["Rules", "Read each sentence twice.", "• No rush."]


@pytest.mark.parametrize("shows_context", [False, True])
def test_a_workbooks_label_cell_is_beside_its_sentence_on_a_laptop(town, tmp_path, shows_context):
    draw_blocks(town, replace(PROTOCOL, shows_context=shows_context), TEAM)
    path = write_packets(town, tmp_path, PacketFormat.XLSX).packets[0].path
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Sentences"]

    assert (sheet["B1"].value, sheet["C1"].value) == ("text", "label")
    pixels = sum(7 * sheet.column_dimensions[letter].width + 5 for letter in "ABCD")
    assert pixels < 1200
    sheet["C2"] = "3 Negative"
    workbook.save(path)
    assert merge_files(town, [path]).new == 1


def test_a_workbook_with_the_label_after_the_context_still_merges(town, tmp_path):
    draw_blocks(town, replace(PROTOCOL, shows_context=True), TEAM)
    workbook = openpyxl.Workbook()
    workbook.active.append(["id", "before", "text", "after", "label", "note"])
    for item in open_block(town, "Ann").items:
        workbook.active.append([item.token, item.before, item.text, item.after, "1 Fact"])
    workbook.save(tmp_path / "Ann.xlsx")

    assert merge_files(town, [tmp_path / "Ann.xlsx"]).new == 10


@pytest.mark.parametrize("shows_context", [False, True])
def test_label_studios_configuration_fits_its_tasks(town, tmp_path, shows_context):
    draw_blocks(town, replace(PROTOCOL, shows_context=shows_context), TEAM)
    sent = write_packets(town, tmp_path, PacketFormat.LABEL_STUDIO)

    view = ElementTree.parse(tmp_path / "label-studio.xml")
    task = json.loads(sent.packets[0].path.read_text(encoding="utf-8"))[0]
    shown = {text.get("value").removeprefix("$") for text in view.iter("Text")}
    assert shown == task["data"].keys() - {"aisle_id"}
    assert len(shown) == (3 if shows_context else 1)
    assert [DEFAULT_QUESTION.parse(choice.get("value")) for choice in view.iter("Choice")][
        :7
    ] == list(Meaning)


def test_writing_again_leaves_work_in_the_folder_alone(drawn, send, tmp_path):
    packet = label_packet(send()["Ann"], count=3)
    sheet = fill_sheet(send("csv")["Bob"], ["1", "2"])
    before = packet.read_bytes(), sheet.read_bytes()

    assert (send()["Ann"], send("csv")["Bob"]) == (packet, sheet)
    assert (packet.read_bytes(), sheet.read_bytes()) == before


def test_a_new_round_or_a_strangers_file_leads_to_another_name(drawn, send, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out" / "Ann.csv").write_text("Shopping list")
    first = send("csv")
    draw_blocks(drawn, replace(PROTOCOL, seed=1), TEAM)

    assert [first["Ann"].name, send("csv")["Ann"].name] == ["Ann (2).csv", "Ann (3).csv"]
    assert (tmp_path / "out" / "Ann.csv").read_text() == "Shopping list"


def test_any_name_gives_a_file_of_its_own_inside_the_folder(town, tmp_path):
    names = ["../Ann", "..\\Ann", "/Ann", "..", "CON", ".hidden", "~$Bo", "李" * 90]
    draw_blocks(town, PROTOCOL, names)
    folder = tmp_path / "deep" / "out"

    paths = [packet.path for packet in write_packets(town, folder).packets]

    assert set(paths) == set(folder.iterdir())
    assert "CON" not in {path.stem for path in paths}
    for path in paths:
        label_packet(path)
    assert {file.evaluators[0] for file in merge_files(town, [folder]).files} == set(names)


def test_only_what_is_left_is_sent(drawn, send):
    merge_files(drawn, [label_packet(send()["Ann"]), label_packet(send()["Bob"], count=4)])

    sheets = send("csv")

    assert {name: len(read_sheet(path)) for name, path in sheets.items()} == {"Bob": 6, "Cy": 10}


def test_packets_need_a_round(town, tmp_path):
    with pytest.raises(Refusal, match="Draw blocks first"):
        write_packets(town, tmp_path)


def test_a_sentence_that_looks_like_a_formula_stays_text_there_and_back(study, tmp_path):
    add_articles(study, [Article(f"a{n}", f"The ferry left dock {n} late.") for n in range(2)])
    draw_blocks(study, Protocol(documents=2, sentences=1, overlap=None), TEAM[:2])
    study.execute("UPDATE sentences SET text = '=1+1 <b>' || text")

    sheet = write_packets(study, tmp_path, PacketFormat.CSV).packets[0].path
    book = write_packets(study, tmp_path, PacketFormat.XLSX).packets[1].path
    workbook = openpyxl.load_workbook(book)
    workbook.active["C2"] = 3
    workbook.save(book)

    assert read_sheet(sheet)[0]["text"].startswith("'=1+1")
    assert workbook.active["B2"].data_type == "s"
    assert merge_files(study, [fill_sheet(sheet, ["1", "2"]), book]).new == 3
