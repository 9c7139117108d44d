import csv

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from annotator.window.review.debates.graph.marks import glow
from core.debates.editing import describe_debate, edit_person
from core.debates.own_scores import add_speaker_model
from core.debates.people import PersonEdit
from tests.annotator.window.review.debates.gui_actions import (
    click_speaker,
    click_tab,
    follow_link,
    for_debate,
    labels,
    pin,
    reading,
)
from tests.annotator.window.user import (
    cells,
    export,
    named,
    press,
    wait_until_idle,
)
from tests.core.debates.whatif.ferries import ED


def scene(shell):
    return named(shell, "Graph of the debate").scene


def test_all_debates_come_worst_first_say_why_export_and_lead_to_a_graph(shell, answer, tmp_path):
    QTest.mouseClick(named(shell, "Debate"), Qt.MouseButton.LeftButton)
    assert "The links hurt 2 speakers and helped 0." in reading(shell)
    assert "The links hurt Bob and Cy." in reading(shell)
    assert cells(named(shell, "Table of debates")) == [
        ["031", "5", "60.0%", "100.0%", "100.0%", "1 of 1", "0", "2"],
        ["002", "2", "100.0%", "50.0%", "100.0%", "", "1", "0"],
        ["Parish", "1", "", "", "", "", "", ""],
    ]

    answer("file_to_save", tmp_path / "debates.csv")
    export(shell, "The table of debates")
    wait_until_idle(shell)
    with (tmp_path / "debates.csv").open(encoding="utf-8-sig") as file:
        assert [row[0] for row in csv.reader(file)][1:] == ["031", "002", "Parish"]

    press(shell, "Down", "Return")
    assert scene(shell).outcome.labels.keys() == {"Ann", "Di"}


def test_a_debate_is_found_by_typing_in_the_chooser(shell):
    press(shell, "Ctrl+Shift+A")
    wait_until_idle(shell)
    press(shell, "P", "A", "R")
    assert [row[0] for row in cells(named(shell, "Table of debates"))] == ["Parish"]

    press(shell, "Return")
    assert (
        named(shell, "Debate").currentText() == scene(shell).outcome.inputs.graph.debate == "Parish"
    )


def test_lanes_say_which_party_they_are_and_rebels_are_marked(study, ferries, review):
    edit_person(study, PersonEdit("031", "Bob", party="Blue"))
    shell = review(ferries)
    drawn = scene(shell).viewport.contents.drawn
    assert (drawn.lane_kind, drawn.lanes[1], drawn.rebels) == ("Predicted party", "Red", {ED})
    assert "1 of 1 rebel right" in reading(shell)

    press(shell, "Shift+F5")
    drawn = scene(shell).viewport.contents.drawn
    assert (drawn.lane_kind, drawn.lanes[1]) == ("True party", "Blue")

    press(shell, "F7")
    table = named(shell, "Speakers")
    assert cells(table)[1][1:3] == ["Blue", "Red"]
    assert cells(table)[4][6] == "rebel"
    assert table.horizontalHeader().length() <= table.viewport().width()


def test_a_card_is_edited_and_leads_to_the_other_debates(shell, fill_in):
    click_speaker(shell, "Di")
    click_tab(shell, "Details")
    fill_in({"Name": "Di <Ash>", "Seat": "Harbour"})
    follow_link(shell, "Edit…", near="Spoke in")
    assert "Di <Ash> · Blue · Harbour" in reading(shell)
    assert "<Ash>" in scene(shell).viewport.contents.drawn.names

    follow_link(shell, "002")
    assert (len(labels(shell)), scene(shell).selection.speaker) == (2, "Di")


def test_a_debates_details_are_edited_and_a_bad_date_loses_nothing(shell, study, fill_in):
    height = named(shell, "Graph of the debate").height()
    click_tab(shell, "Details")
    typed = {"Title": "Ferry Bill", "Date": "1/2/2005", "Mover": "Ann"}
    said = fill_in(typed, {"Date": "2 Jan 2005"})
    for_debate(shell, "Edit the Debate…")

    assert "1/2/2005" in said[0]
    details = describe_debate(study, "031").details
    assert (details.title, details.date, details.mover) == ("Ferry Bill", "2005-01-02", "Ann")
    assert "Mover: Ann, Red" in reading(shell)
    assert named(shell, "Debate").currentText().startswith("031 · Ferry Bill")
    assert not shell.banner.isVisible()
    assert named(shell, "Graph of the debate").height() == height


def test_a_search_for_a_name_selects_its_bearer_in_whichever_debate(shell):
    for name in "Di", "ann", "Flo":
        shell.view.page.debates.search(name)
        wait_until_idle(shell)
        assert scene(shell).selection.speaker.lower() == name.lower()


def test_a_cue_leads_to_its_words_in_the_transcript(shell):
    click_speaker(shell, "Di")
    follow_link(shell, "<u>boats")
    assert "doesn't have “<u>boats”" in shell.statusBar().currentMessage()

    shell.view.page.debates.view.view_model.cue_wanted.emit("these boats")

    cursor = named(shell, "Transcript").document().find("these boats")
    assert cursor.charFormat().background().color() == glow()
    assert named(shell, "Transcript").textCursor().position() == cursor.selectionStart()


def test_a_scenario_lists_its_edits_is_compared_and_loses_one(shell, fill_in):
    click_speaker(shell, "Bob")
    pin(shell, "oppose")
    assert scene(shell).just_flipped == ["Bob", "Cy"]
    fill_in({"Name": "Copy"})
    for_debate(shell, "New Scenario…")
    click_tab(shell, "Details")
    assert "Bob pinned to oppose: 1 more speaker right. Cy changed sides." in reading(shell)

    follow_link(shell, "Remove")
    assert labels(shell)["Bob"] == labels(shell)["Cy"] == "support"
    QTest.keyClick(named(shell, "Scenario to compare with"), Qt.Key.Key_Down)
    assert "Opened debates: 1 more speaker wrong. Cy changed sides." in reading(shell)

    press(shell, "Ctrl+Z")
    assert labels(shell)["Cy"] == "oppose"


def test_a_second_model_stands_beside_the_first_and_filters_the_table(study, ferries, review):
    add_speaker_model(study, "bert", {("031", "Bob"): -9.0, ("031", "Di"): 9.0, ("031", ED): 9.0})
    shell = review(ferries)
    press(shell, "F7")
    QTest.keyClick(named(shell, "Second stance model"), Qt.Key.Key_Down)
    assert "Only tuned is right on 1 speaker, and only bert+links on 1." in reading(shell)

    for row in ["Di", "■ oppose", "● support"], ["Bob", "● support", "■ oppose"]:
        QTest.keyClick(named(shell, "Speakers to list"), Qt.Key.Key_Down)
        assert [[it[0], *it[3:5]] for it in cells(named(shell, "Speakers"))] == [row]
