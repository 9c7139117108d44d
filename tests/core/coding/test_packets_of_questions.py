"""Sheets, other tools' packets and feedback, for a codebook of several questions."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import openpyxl
import pytest

from core.base.errors import Refusal
from core.coding.codebook.questions import DEFAULT_QUESTION, FLAG
from core.coding.judgments import AgreedLabel
from core.coding.packets.formats import PacketFormat
from core.coding.packets.sending import write_packets
from core.coding.rounds.answer_keys import set_entry
from core.coding.rounds.feedback import write_feedback
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.store.codebook import load_codebook
from core.coding.store.judgments import current_judgments
from core.coding.store.rounds import load_round
from core.merging import merge_files
from tests.core.coding.test_feedback import PRACTICE, words_in
from tests.core.coding.test_packets import everything_in
from tests.core.coding.town import read_sheet, write_sheet
from tests.judged import (
    DESIGN,
    ONE_EACH,
    answers_of,
    judged_articles,
    judged_round,
    set_design,
    set_labels,
)

TYPED = [
    {"relevant": "1", "tone": "1", "frames": "tax; Jobs"},
    {"relevant": "2 Something else"},
    {"relevant": "yes", "tone": "0", "frames": "none"},
    {"relevant": "X Can't be coded"},
]
MEANT = [["yes", "1", "jobs;tax"], ["no", None, None], ["yes", "0", "none"], FLAG]
LONG = "\n\n".join(f"Paragraph {n} says that the ferry sailed late again." for n in range(90))


@pytest.fixture
def designed(study):
    judged_articles(study, [LONG, "Two", "Three", "Four"], protocol=PRACTICE)
    set_design(study)
    return study


def send(study, format):
    return write_packets(study, study.path.parent / "out", PacketFormat(format))


def test_a_csv_sheet_has_a_column_for_each_question_and_says_how_to_fill_it(designed):
    sent = send(designed, "csv")
    path, guidelines = sent.packets[0].path, sent.companions[0].read_text("utf-8")
    rows = read_sheet(path)

    assert list(rows[0]) == ["id", "text", "relevant", "tone", "frames"]
    assert "with ; between them, or “none”" in guidelines
    assert "| **1** | **Jobs** |" in guidelines
    assert "\n| **Negative** |\n" in guidelines  # its key is 1, but a typed 1 is Positive
    filled = [row | typed for row, typed in zip(rows, TYPED, strict=True)]
    merge_files(designed, [write_sheet(path, filled)])
    assert answers_of(designed) == MEANT


def test_a_workbook_has_a_list_for_each_question_and_shows_a_long_article_whole(designed):
    path = send(designed, "xlsx").packets[0].path
    workbook = openpyxl.load_workbook(path)
    sheet = workbook["Articles"]
    relevant, tone, frames = sheet.data_validations.dataValidation
    rows = [row for row in sheet.iter_rows(min_row=2) if row[0].value]

    assert relevant.formula1 == '"1 About the economy,2 Something else,X Can\'t be coded"'
    assert tone.formula1 == '"Negative,Neutral,Positive,Can\'t tell"'
    assert ("key" in relevant.prompt, "key" in tone.prompt) == (True, False)
    assert "unless “About the economy?” is About the economy" in frames.prompt
    heights = [sheet.row_dimensions[number].height for number in range(2, rows[1][0].row)]
    assert (max(heights) <= 409, sum(heights) >= 179 * 15) == (True, True)
    assert (rows[0][1].value, f"B2:B{len(heights) + 1}" in sheet.merged_cells) == (LONG, True)
    for row, typed in zip(rows, TYPED, strict=True):
        for cell, value in zip(row[2:], typed.values(), strict=False):
            cell.value = value
    workbook.save(path)
    assert not merge_files(designed, [path]).notes
    assert answers_of(designed) == MEANT


def test_long_lists_each_have_their_own_part_of_the_hidden_sheet(designed):
    set_design(designed, DESIGN.replace("Neutral", '"So, so"').replace("Jobs", '"Jobs, pay"'))
    workbook = openpyxl.load_workbook(send(designed, "xlsx").packets[0].path)

    _, *lists = workbook["Articles"].data_validations.dataValidation
    cells = [workbook["Choices"][it.formula1.partition("!")[2].replace("$", "")] for it in lists]
    assert [[cell.value for (cell,) in each] for each in cells] == [
        ["Negative", "So, so", "Positive", "Can't tell"],
        ["1 Jobs, pay", "2 Prices", "3 Tax", "none"],
    ]


@pytest.mark.parametrize(
    ("format", "reason"),
    [("xlsx", "cell holds 32,767"), ("csv", "cell holds 32,767"), ("jsonl", "one label for each")],
)
def test_what_a_format_cannot_carry_is_refused_before_anything_is_sent(study, format, reason):
    judged_articles(study, ["Short", LONG * 8])
    set_design(study)

    with pytest.raises(Refusal, match=reason):
        send(study, format)
    assert not load_round(study, 1).is_sent
    assert not (study.path.parent / "out").exists()


def test_label_studio_shows_a_question_only_when_it_is_asked(designed):
    set_design(designed, DESIGN.replace("yes,About the economy", 'yes,"Yes, in $US"'))
    view = ElementTree.parse(send(designed, "label-studio").companions[1])
    yes, _, flag = (it.get("value") for it in view.find("Choices[@name='relevant']"))

    unflagged = f"View[@visibleWhen='choice-unselected'][@whenChoiceValue=\"{flag}\"]"
    relevant = f"View[@visibleWhen='choice-selected'][@whenChoiceValue='{yes}']"
    later = view.findall(f"{unflagged}/{relevant}[@whenTagName='relevant']/Choices")
    assert [(it.get("name"), it.get("choice")) for it in later] == [
        ("tone", "single"),
        ("frames", "multiple"),
    ]
    assert not {",", "$"} & {*yes}
    [task, *_] = json.loads(send(designed, "label-studio").packets[0].path.read_text("utf-8"))
    result = [{"from_name": "relevant", "value": {"choices": [yes]}}]
    export = designed.path.with_name("export.json")
    export.write_text(json.dumps([task | {"annotations": [{"completed_by": 1, "result": result}]}]))
    merge_files(designed, [export])
    assert answers_of(designed)[0] == ["yes", None, None]


@pytest.mark.parametrize("suffix", [".json", ".csv"])
def test_label_studios_exports_merge_by_question(designed, suffix):
    picked = [
        {"frames": ["Tax", "Jobs"], "tone": ["Positive"], "relevant": ["About the economy"]},
        {"relevant": ["Something else"], "tone": ["Negative"]},  # chosen before it was hidden
        {"relevant": ["About the economy"], "tone": ["Neutral"], "frames": ["None"]},
        {"relevant": ["Can't be coded"]},
    ]
    tasks = json.loads(send(designed, "label-studio").packets[0].path.read_text("utf-8"))
    export, rows = designed.path.with_name("export" + suffix), []
    for number, (task, choices) in enumerate(zip(tasks, picked, strict=True)):
        about = {"updated_at": "2031-01-01T10:00:00Z", "lead_time": 9}
        result = [{"from_name": name, "value": {"choices": it}} for name, it in choices.items()]
        result += [{"from_name": "note", "type": "textarea", "value": {"text": ["Hm"]}}]
        task["annotations"] = [about | {"completed_by": 1, "result": result}]
        cells = {n: json.dumps({"choices": it}) if it[1:] else it[0] for n, it in choices.items()}
        rows += [task["data"] | about | cells | {"annotation_id": number, "annotator": 1}]
    export.write_text(json.dumps(tasks))
    if suffix == ".csv":
        write_sheet(export, [row | {"note": "Hm"} for row in rows])

    merge_files(designed, [export])

    assert answers_of(designed) == MEANT
    first = open_block(designed, "Ann").answers[0]
    said = [(first.to(it).note, first.to(it).seconds) for it in first.codebook]
    assert said == [("Hm", 9), ("", None), ("", None)]


@pytest.mark.parametrize("format", PacketFormat)
def test_a_corrected_definition_gives_a_new_packet(study, format):
    judged_round(study, {"Ann": "??"})
    fact, *others = DEFAULT_QUESTION
    old = send(study, format).packets[0].path
    before = old.read_bytes()
    assert send(study, format).packets[0].was_there

    set_labels(study, [replace(fact, definition="could be looked up"), *others])
    sent = send(study, format)

    assert (sent.packets[0].was_there, old.read_bytes()) == (False, before)
    assert "could be looked up" in everything_in([*sent.companions, sent.packets[0].path][0])
    assert send(study, format).packets[0].was_there


def test_a_sheet_that_lacks_a_new_question_is_written_anew(designed):
    send(designed, "csv")
    set_design(designed, DESIGN + "actor,single,,,state,,\nactor,,,,firm,,\n")

    assert "actor" in read_sheet(send(designed, "csv").packets[0].path)[0]


@pytest.mark.parametrize("format", ["aisle", "xlsx"])
def test_a_deleted_note_goes(study, format):
    judged_round(study, {"Ann": "??"})
    path = send(study, format).packets[0].path

    for note in ("Hm", ""):
        if format == "xlsx":
            workbook = openpyxl.load_workbook(path)
            workbook.active["C2"], workbook.active["D2"] = "1", note
            workbook.save(path)
        else:
            with open_packet(path) as packet:
                packet.move_to(0)
                packet.set_note(note)
                packet.label("fact")
        merge_files(study, [path])
        assert current_judgments(study)[0].note == note


def test_feedback_has_each_article_once_with_the_questions_that_differed(study, tmp_path):
    ids = judged_articles(study, [LONG, "Two", "Three", "Four"], protocol=PRACTICE)
    set_design(study)
    labelling = open_block(study, "Ann")
    for label in ["yes", "1", "prices;tax", "yes", "0", "none", "no", "yes", "0", "jobs;tax"]:
        labelling.label(label)
    for id in ids:
        for question, label in zip(load_codebook(study), ["yes", "0", "jobs;tax"], strict=True):
            set_entry(study.about(question.id), 1, id, AgreedLabel(label))

    [page] = write_feedback(study, tmp_path).pages

    words = words_in(page.path)
    assert (page.compared, page.differing, words.count("Paragraph 89")) == (4, 3, 1)
    assert "every agreed answer for 1 of 4 articles" in words
    assert "economy? 3 of 4 What is its tone? 2 of 3 Which frames does it use? 1 of 3" in words
    assert "2 times, for “Which frames does it use?”, you left out Jobs" in words
    card = words.partition("Paragraph 89")[2].partition("Two")[0].replace(" ", "")
    assert ("MissingJobsExtraPrices" in card, "tone" in card, "economy" in card) == (1, 1, 0)
    assert "sentence" not in words


@pytest.mark.parametrize("is_shown", [False, True])
def test_a_whole_document_comes_under_its_headline_on_request(study, is_shown):
    judged_articles(study, [LONG], "nl", replace(ONE_EACH, shows_context=is_shown))
    study.execute("UPDATE documents SET title = 'Veerboot te laat'")
    path = send(study, "csv").packets[0].path
    [row] = read_sheet(path)

    assert row.get("headline") == ("Veerboot te laat" if is_shown else None)
    for format in ("html", "xlsx", "aisle", "label-studio"):
        assert ("Veerboot" in everything_in(send(study, format).packets[0].path)) is is_shown
    merge_files(study, [write_sheet(path, [row | {"label": "fact"}])])
    assert answers_of(study) == [["fact"]]


def test_a_sheet_saved_for_windows_merges_unless_its_text_is_lost(study):
    judged_articles(study, ["Lech Wałęsa spricht über die Fähre 🚢", "渡轮又晚点了"], "de")
    path = send(study, "csv").packets[0].path
    rows = [row | {"label": "fact"} for row in read_sheet(path)]

    def merge_for_windows(rows):
        text = write_sheet(path, rows).read_text("utf-8")
        path.write_text(text, "cp1252", errors="replace")
        merge_files(study, [path])

    merge_for_windows(rows[:1])
    assert answers_of(study)[0] == ["fact"]
    with pytest.raises(Refusal, match="text that was changed"):
        merge_for_windows(rows)
