import json

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel

from annotator.window.agreement.exports import NO_TEXT, PSEUDONYMS
from annotator.window.widgets import dialogs
from core.records.judgments import Standard
from core.records.labels import Label, Level
from core.records.rulings import Ruling
from core.study.rulings import current_rulings
from core.workflows.adjudication import rule
from core.workflows.gold import standard_labels
from tests.annotator.window import user
from tests.annotator.window.pointer import click_cell
from tests.annotator.window.user import cells, click, named, press, wait_until_idle, words_on
from tests.judged import judge, judged_round, sentence_text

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


def fill_in_dialog(*clicks):
    """Queue clicks for the next dialog, which blocks the test until it is answered."""

    def fill_in():
        dialog = QApplication.activeModalWidget()
        for text in clicks:
            [button] = [b for b in dialog.findChildren(QAbstractButton) if b.text() == text]
            button.click()

    QTimer.singleShot(0, fill_in)


def test_figures_follow_the_level_and_round_and_lead_to_their_sentences(study, ids, visit):
    judged_round(study, {"Abe": "12", "Max": "12"})
    shell = visit()
    assert named(shell, "Observed").accessibleDescription().startswith("44.4%, 95%: ")
    assert listed(shell) == [sentence_text(index) for index in (1, 2, 3, 5)]
    assert "1 more not listed until everyone has judged them" in words_on(shell)

    assert cells(named(shell, "Confusion between labels"))[2][:4] == ["3", "1", "1", ""]
    click_cell(shell, "Confusion between labels", 2, 0)
    assert listed(shell) == [sentence_text(1), sentence_text(3)]

    press(shell, "C")
    assert named(shell, "Observed").accessibleDescription().startswith("55.6%")
    assert listed(shell) == [sentence_text(index) for index in (1, 3, 5)]

    press(shell, "R", "R")
    wait_until_idle(shell)
    assert named(shell, "Observed").accessibleDescription().startswith("100.0%")
    press(shell, "L", "Ctrl+Home", "Down", "Right", "Return")
    assert listed(shell) == [sentence_text(1, round=2)]


def test_a_key_settles_one_sentence_however_long_it_is_held_and_can_be_undone(study, ids, visit):
    shell = visit()

    user.hold(shell, "5")
    press(shell, "2")
    assert current_rulings(study) == {ids[1]: Ruling(Label.MIXED), ids[2]: Ruling(Label.POSITIVE)}
    assert [row[2] for row in cells(named(shell, "Sentences"))] == ["Both", "Positive", "", ""]
    assert "2 of 4 sentences left to settle" in words_on(shell)

    press(shell, "Ctrl+Z", "Up", "Backspace")
    assert current_rulings(study) == {}

    click(shell, "Neutral")
    press(shell, "S")
    wait_until_idle(shell)
    assert standard_labels(study, Standard.ADJUDICATED, Level.FINE)[ids[1]] is Label.NEUTRAL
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
    rule(study, id, Ruling(Label.FACT))
    judge(study, "Max", id, "3")
    shell = visit()
    assert cells(named(shell, "Sentences")) == [
        [sentence_text(0), "Negative ×2, Fact", "Look again"]
    ]

    press(shell, "1")
    assert current_rulings(study) == {id: Ruling(Label.FACT)}
    press(shell, "Ctrl+Z")
    assert current_rulings(study) == {id: Ruling(Label.FACT, needs_another_look=True)}


def test_a_standard_and_the_report_are_saved_for_publishing(ids, visit, answer, tmp_path):
    shell = visit()
    press(shell, "S")

    answer("file_to_save", tmp_path / "b.jsonl")
    fill_in_dialog(PSEUDONYMS, NO_TEXT, "Export…")
    click(shell, "B…")
    wait_until_idle(shell)
    answer("file_to_save", tmp_path / "report.html")
    fill_in_dialog(PSEUDONYMS, "Save…")
    click(shell, "Save the report…")
    wait_until_idle(shell)

    standard = (tmp_path / "b.jsonl").read_text(encoding="utf-8")
    assert [json.loads(line)["label"] for line in standard.splitlines()] == ["fact", "negative"]
    assert "Abe" not in standard + (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "sails" not in standard


def test_exporting_the_adjudicated_standard_says_what_is_still_unsettled(ids, visit, monkeypatch):
    shell = visit()
    said = []

    def read(_parent, _title, _verb, contents, *_):
        said.extend(line.text() for line in contents.findChildren(QLabel))

    monkeypatch.setattr(dialogs, "form", read)
    press(shell, "S")
    click(shell, "Adjudicated…")

    assert said[0].endswith("It holds 2 sentences.")
    assert "5 sentences still to settle" in said[1]  # one of them still awaits Max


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


def test_with_nothing_judged_twice_the_page_says_so_and_still_has_the_standards(study, visit):
    judged_round(study, {"Zoe": "13-", "Abe": "--1"})
    shell = visit()
    assert named(shell, "Krippendorff's α").accessibleDescription().startswith("undefined")
    assert "Nothing was judged twice" in words_on(shell)

    press(shell, "S")
    click_cell(shell, "Gold standards", 0, 1)
    assert listed(shell) == [sentence_text(0), sentence_text(2)]
    click(shell, "Get more judgments")
    assert shell.view.page_name == "study"
