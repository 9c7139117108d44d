import json

import pytest
from PySide6.QtCore import QPoint, Qt, QTimer
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLabel, QTabWidget

from annotator.window.exporting import DATASHEET, NO_TEXT, PSEUDONYMS, SPLITS, WIDE
from core.coding.codebook.labels import Label, Level, Meaning
from core.coding.judgments import Ruling, Standard
from core.coding.rounds.protocol import Protocol
from core.coding.rounds.team import all_rounds
from core.coding.standards.settling import rule
from core.coding.store.judgments import current_rulings
from tests.annotator.cli.running import run
from tests.annotator.window import user
from tests.annotator.window.pointer import click_cell
from tests.annotator.window.user import (
    cells,
    click,
    named,
    pick,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import judge, judged_round, sentence_text, set_labels, standard_labels

TEAM = {"<i>Zoe</i>": "1121311", "Abe": "1333343", "Max": "------?"}


@pytest.fixture
def ids(study):
    return judged_round(study, TEAM)


@pytest.fixture
def visit(open_window, study):
    def visit():
        shell = open_window(study.path, "agreement")
        wait_until_idle(shell)
        return shell

    return visit


def listed(shell):
    wait_until_idle(shell)
    return [row[0] for row in cells(named(shell, "Sentences"))]


def observed(shell):
    if not [it for it in visible(shell, QLabel) if it.text().startswith("The team's figures")]:
        click(shell, "More figures")
    return cells(named(shell, "The team's figures"))[1][0]


def tabs(shell):
    [widget] = visible(shell, QTabWidget)
    return [widget.tabText(at) for at in range(widget.count()) if widget.isTabVisible(at)]


def act(shell, text):
    pick(shell, "Act on an evaluator", text)
    wait_until_idle(shell)


def export_standard(shell, name, *clicks):
    press(shell, "S")
    said = fill_in_dialog(*clicks, Standard=name)
    click(shell, "Export…")
    wait_until_idle(shell)
    return said[0]


def fill_in_dialog(*clicks, **choices):
    """Queue answers for the next dialog, which blocks the test. The list gets what it says."""

    def fill_in():
        if not (dialog := QApplication.activeModalWidget()):
            QTimer.singleShot(10, fill_in)
            return
        for name, text in choices.items():
            named(dialog, name).setCurrentText(text)
        said.append(words_on(dialog))
        for text in clicks:
            [button] = [b for b in dialog.findChildren(QAbstractButton) if b.text() == text]
            button.click()

    said = []
    QTimer.singleShot(0, fill_in)
    return said


def test_figures_follow_the_level_and_round_and_lead_to_their_sentences(study, ids, visit):
    judged_round(study, {"Abe": "12", "Max": "12"})
    shell = visit()
    assert observed(shell).startswith("44.4% (")
    assert listed(shell) == [sentence_text(index) for index in (1, 2, 3, 5)]
    assert "1 more not listed until everyone has judged them" in words_on(shell)

    assert cells(named(shell, "Confusion between labels"))[2][:4] == ["3", "1", "1", ""]
    click_cell(shell, "Confusion between labels", 2, 0)
    assert listed(shell) == [sentence_text(1), sentence_text(3)]

    press(shell, "C")
    assert observed(shell).startswith("55.6%")
    assert listed(shell) == [sentence_text(index) for index in (1, 3, 5)]

    press(shell, "R", "R")
    wait_until_idle(shell)
    assert observed(shell).startswith("100.0%")
    press(shell, "L", "Ctrl+Home", "Down", "Right", "Return")
    assert listed(shell) == [sentence_text(1, round=2)]


def test_a_key_settles_one_sentence_however_long_it_is_held_and_can_be_undone(study, ids, visit):
    shell = visit()

    user.hold(shell, "5")
    press(shell, "2")
    assert current_rulings(study) == {
        ids[1]: Ruling(Meaning.MIXED),
        ids[2]: Ruling(Meaning.POSITIVE),
    }
    assert [row[2] for row in cells(named(shell, "Sentences"))] == ["Both", "Positive", "", ""]
    assert "2 of 4 sentences left to settle" in words_on(shell)

    press(shell, "Ctrl+Z", "Up", "Backspace")
    assert current_rulings(study) == {}

    click(shell, "Neutral")
    press(shell, "S")
    wait_until_idle(shell)
    assert standard_labels(study, Standard.ADJUDICATED, Level.FINE)[ids[1]] == Meaning.NEUTRAL
    assert cells(named(shell, "Gold standards"))[3][:5] == ["3", "1", "0", "1", "1"]


def test_the_adjudicator_sees_notes_as_text_and_never_rules_knowing_who(study, ids, visit):
    judge(study, "Abe", ids[1], "3", note="<u>late</u> is loaded")
    shell = visit()

    shown = named(shell, "The sentence and its judgments").toPlainText()
    assert sentence_text(1) in shown
    assert "<u>late</u> is loaded" in shown
    assert not any(name in shown + words_on(shell) for name in TEAM)

    for key, table, column in (("E", "Evaluators", 2), ("P", "Pairs of evaluators", 0)):
        press(shell, key)
        click_cell(shell, table, 0, column)
        press(shell, "Down", "1")
        assert sentence_text(6) not in listed(shell)
        assert "<i>Zoe</i>" in words_on(shell)
        assert "tells whose labels these are" in words_on(shell)
    assert current_rulings(study) == {}


def test_a_ruling_that_a_later_judgment_overtook_comes_up_again(study, visit):
    [id] = judged_round(study, {"Zoe": "1", "Abe": "3"})
    rule(study, id, Ruling(Meaning.FACT))
    judge(study, "Max", id, "3")
    shell = visit()
    assert cells(named(shell, "Sentences")) == [
        [sentence_text(0), "Negative ×2, Fact", "Look again"]
    ]

    press(shell, "1")
    assert current_rulings(study) == {id: Ruling(Meaning.FACT)}
    press(shell, "Ctrl+Z")
    assert current_rulings(study) == {id: Ruling(Meaning.FACT, needs_another_look=True)}
    assert shell.statusBar().currentMessage() == "Undid the ruling."
    press(shell, "3")
    assert shell.statusBar().currentMessage() == ""


def test_the_export_promises_only_the_sentences_that_it_will_not_hold_back(study, visit):
    judged_round(study, {"Ann": "11?", "Bo": "1?1"})
    shell = visit()

    assert "The file will hold 1 sentence.\nIt holds back 2" in export_standard(
        shell, "A", "Cancel"
    )
    shell.activateWindow()
    assert "holds back" not in export_standard(shell, "B", "Cancel")


def test_a_standard_and_the_report_are_saved_for_publishing(ids, visit, answer, tmp_path):
    shell = visit()
    said = export_standard(shell, "Adjudicated", "Cancel")
    assert "The file will hold 2 sentences." in said
    assert "5 disagreements not yet settled" in said  # one of them still awaits Max

    shell.activateWindow()
    answer("file_to_save", tmp_path / "b.jsonl")
    export_standard(shell, "B", PSEUDONYMS, NO_TEXT, SPLITS, WIDE, DATASHEET, "Export…")
    shell.activateWindow()
    wait_until_idle(shell)
    answer("file_to_save", tmp_path / "report.html")
    fill_in_dialog(PSEUDONYMS, "Save…")
    user.export(shell, "Report")
    wait_until_idle(shell)

    standard = (tmp_path / "b.jsonl").read_text(encoding="utf-8")
    assert [json.loads(line)["label"] for line in standard.splitlines()] == ["fact", "negative"]
    assert "Abe" not in standard + (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "sails" not in standard
    assert '"split"' in standard
    assert '"evaluator.E-' in standard
    assert "80/10/10" in (tmp_path / "b-datasheet.md").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("keys", "button", "page"),
    [(None, "Draw blocks", "study"), ({"Zoe": "?", "Abe": "?"}, "Start labelling", "label")],
)
def test_the_empty_page_leads_to_what_is_missing(study, visit, keys, button, page):
    if keys:
        judged_round(study, keys)
    shell = visit()

    click(shell, button)

    assert shell.view.page_name == page


def test_with_nothing_judged_twice_the_page_lists_the_work_and_offers_a_second_coding(study, visit):
    judged_round(study, {"Zoe": "13-", "Abe": "--1"})
    shell = visit()
    assert "No sentence has been judged twice yet.\nZoe and Abe gave 3 judgments" in words_on(shell)
    assert "α" not in words_on(shell)
    assert (tabs(shell), len(listed(shell))) == (["Evaluators", "Standards"], 3)
    assert "Export a standard…" in [each.text() for each in visible(shell, QAbstractButton)]

    press(shell, "S")
    wait_until_idle(shell)
    click_cell(shell, "Gold standards", 0, 1)
    assert listed(shell) == [sentence_text(0), sentence_text(2)]
    fill_in_dialog("Give them out")
    click(shell, "Add a second coding…")
    assert all_rounds(study)[0].shared == 3


def test_an_evaluators_row_leads_to_a_second_coding_and_to_exclusion(study, visit, answer):
    judged_round(study, {"Ann": "1313--", "Bob": "1313--", "Cy": "313113"})
    shell = visit()
    assert tabs(shell) == ["Labels", "Evaluators", "Pairs", "Standards"]
    press(shell, "E")
    assert named(shell, "Act on an evaluator").text() == "Act on Cy ▾"
    assert cells(named(shell, "Evaluators"))[2][3:] == ["1.000"]  # and no column of “not timed”
    click_cell(shell, "Evaluators", 0, 0)
    assert named(shell, "Act on an evaluator").text() == "Act on Ann ▾"

    names = named(shell, "Evaluators").verticalHeader()
    at = QPoint(5, names.sectionViewportPosition(2) + 5)
    QApplication.sendEvent(names.viewport(), QContextMenuEvent(QContextMenuEvent.Mouse, at, at))
    fill_in_dialog("Give them out")
    user.popped_up()["Add a Second Coding for Cy…"].trigger()
    assert [block.remaining for block in all_rounds(study)[0].blocks] == [1, 1, 0]

    answer("text", "Guessed")
    act(shell, "Exclude Cy…")
    assert "Cy is excluded, with 6 judgments. Reason: Guessed." in words_on(shell)
    assert observed(shell).startswith("100.0%")
    act(shell, "Include Cy Again")
    assert len(cells(named(shell, "Evaluators"))) == 3


def test_practice_shows_by_itself_and_a_ruling_takes_a_reason_with_the_context_in_view(
    study, visit
):
    protocol = Protocol(is_practice=True, shows_context=True)
    ids = judged_round(study, {"Ann": "111", "Bob": "331"}, protocol)
    shell = visit()
    assert named(shell, "Round").currentText() == "Round 1 (practice)"
    assert "The 🚢 is in." in named(shell, "The sentence and its judgments").toPlainText()

    press(shell, "N", "1", "Space", "T", "Return", "3", "1")
    assert current_rulings(study) == {
        ids[0]: Ruling("negative", reason="1 t"),
        ids[1]: Ruling("fact"),
    }

    press(shell, "N", "X", "Return", "J")
    assert len(listed(shell)) == 3
    press(shell, "Down", "Down", "2")
    assert current_rulings(study)[ids[1]].reason == "x"
    assert current_rulings(study)[ids[2]] == Ruling("positive")


def test_a_reason_waits_for_its_ruling_while_other_sentences_are_read(ids, study, visit):
    shell = visit()

    press(shell, "N", "X", "Return")
    assert "no ruling yet" in words_on(shell)
    press(shell, "Down", "Up", "3")

    assert current_rulings(study) == {ids[1]: Ruling("negative", reason="x")}


def test_feedback_that_makes_judgments_final_is_confirmed_first(study, visit, answer, tmp_path):
    ids = judged_round(study, {"Ann": "11", "Bob": "31"})
    rule(study, ids[0], Ruling("fact"))
    shell = visit()
    press(shell, "E")
    answer("folder", folder := tmp_path / "pages")
    answer("report", None)

    for is_confirmed in False, True:
        answer("confirm", is_confirmed)
        act(shell, "Give Ann Feedback…")
        assert folder.exists() is is_confirmed


def test_the_next_card_and_an_evaluators_row_lead_to_feedback(study, visit, answer, tmp_path):
    ids = judged_round(study, {"Ann": "11", "Bob": "31"}, Protocol(is_practice=True))
    rule(study, ids[0], Ruling("fact", reason="It can be checked."))
    shell = visit()
    press(shell, "E")
    click_cell(shell, "Evaluators", 1, 0)

    answer("folder", tmp_path / "one")
    answer("report", None)
    act(shell, "Give Bob Feedback…")
    answer("folder", tmp_path / "all")
    shell.view.session.page_wanted.emit("study")
    click(shell, "Give feedback…")
    wait_until_idle(shell)

    [page] = (tmp_path / "one").iterdir()
    assert page.name.startswith("Bob")
    assert "It can be checked." in page.read_text(encoding="utf-8")
    assert len(list((tmp_path / "all").iterdir())) == 2


def test_labels_that_are_only_groups_are_compared_and_settled_as_groups(study, visit):
    ids = judged_round(study, {"Ann": "1??1", "Bob": "1???"})
    for name, index in ("Ann", 1), ("Bob", 1), ("Ann", 2), ("Bob", 3):
        judge(study, name, ids[index], "opinion")
    judge(study, "Bob", ids[2], "1")
    shell = visit()
    assert "Nominal α is 0.125, but rests on only 4 sentences." in words_on(shell)
    assert not [it for it in visible(shell, QComboBox) if it.accessibleName() == "Level"]

    press(shell, "Shift+G")
    assert "Export a standard…" not in [each.text() for each in visible(shell, QAbstractButton)]
    click(shell, "Shift+G  Just Opinion")

    assert current_rulings(study) == {ids[2]: Ruling("opinion"), ids[3]: Ruling("opinion")}
    assert "Export a standard…" in [each.text() for each in visible(shell, QAbstractButton)]
    printed = run("agreement", study.path).output
    assert ("Seven labels" in printed, "Three classes" in printed) == (False, True)


def test_with_many_labels_they_are_rows_and_a_cell_still_leads_to_its_sentences(study, visit):
    set_labels(study, [Label(f"topic {letter}", "", "") for letter in "abcdefghijkl"])
    judged_round(study, {"Zoe": "123", "Abe": "133"})
    shell = visit()
    press(shell, "E")
    uses = named(shell, "Use of labels")
    assert cells(uses)[:3] == [["1", "1"], ["1", "0"], ["1", "2"]]

    click_cell(shell, "Use of labels", 2, 1)

    assert listed(shell) == [sentence_text(1), sentence_text(2)]
    assert "Judged by Abe as Topic c" in words_on(shell)


def test_with_too_little_overlap_the_models_tab_is_there_only_on_request(open_window, sample):
    shell = open_window(sample, "agreement")
    wait_until_idle(shell)
    assert "Models" not in tabs(shell)
    assert named(shell, "Sentences").rowAt(named(shell, "Sentences").viewport().height() - 1) >= 8

    click(shell, "More figures")
    click(shell, "Could a model replace an evaluator?")
    wait_until_idle(shell)

    assert "can't be tested yet" in words_on(shell)
    assert "Observed: how often" in named(shell, "The team's figures").model().headerData(
        1, Qt.Orientation.Vertical, Qt.ItemDataRole.ToolTipRole
    )
