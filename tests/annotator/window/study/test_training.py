from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.window.study.feedback import AnswerKeyDialog
from annotator.window.widgets import dialogs
from tests.annotator.window.user import (
    cells,
    click,
    named,
    pick,
    press,
    table_dialog_of,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.coding.town import write_sheet
from tests.judged import ONE_EACH, judged_articles, judged_round, sentence_text, set_design


def test_web_pages_are_the_first_choice_and_come_with_a_message(
    open_window, study, answer, monkeypatch, tmp_path
):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    shell = open_window(study.path)
    monkeypatch.setattr(dialogs, "form", lambda *_: True)
    answer("folder", tmp_path)

    click(shell, "Send packets…")
    wait_until_idle(shell)

    assert (tmp_path / "Ann.html").is_file()
    said = named(shell, "Details").toPlainText()
    assert ("Save my answers" in said, f"Ann: {tmp_path / 'Ann.html'}" in said) == (True, True)


def test_a_key_is_written_by_keys_and_from_a_table_and_gives_feedback(
    open_window, study, answer, qtbot, tmp_path
):
    judged_round(study, {"Ann": "111", "Bo": "???"}, replace(ONE_EACH, is_practice=True))
    shell = open_window(study.path)
    pick(shell, "This round", "Answer Key…")
    [dialog] = visible(shell, AnswerKeyDialog)
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)

    press(dialog, "3")
    QTest.keyClicks(QApplication.focusWidget(), "1 word is loaded")
    press(dialog, "Return", "2", "Return", "Up", "Del")
    table = write_sheet(tmp_path / "key.csv", [{"Satz": sentence_text(2), "label": "F!?x"}])
    answer("files_to_open", [table])
    click(dialog, "Load a table…")
    QTest.keyClicks(named(table_dialog_of(dialog), "Role of Satz"), "Text")
    click(table_dialog_of(dialog), "“F!?x” is Fact")
    assert "2 of 3 answered" not in words_on(dialog)
    click(table_dialog_of(dialog), "Load")

    rows = [row[1:] for row in cells(named(dialog, "Answer key"))]
    assert rows == [["Negative", "1 word is loaded"], ["", ""], ["Fact", ""]]
    assert "2 of 3 answered" in words_on(dialog)

    click(dialog, "Close")
    answer("folder", tmp_path)
    pick(shell, "This round", "Write Feedback…")
    wait_until_idle(shell)

    assert "Ann differed on 1 of 2" in named(shell, "Details").toPlainText()
    assert "1 word is loaded" in (tmp_path / "Ann-feedback-round-1.html").read_text("utf-8")


def test_a_key_covers_the_questions_that_its_own_answers_leave(open_window, study, qtbot):
    set_design(study)
    judged_round(study, {"Ann": "???"}, replace(ONE_EACH, is_practice=True))
    shell = open_window(study.path)
    pick(shell, "This round", "Answer Key…")
    [dialog] = visible(shell, AnswerKeyDialog)
    qtbot.waitUntil(lambda: QApplication.activeWindow() is dialog)

    press(dialog, "1", "Return", "3", "O", "K", "Return", "1", "3", "Return", "Return")
    press(dialog, "2", "Return", "Ctrl+Down", "Ctrl+Down", "2", "Up")

    assert [row[1:] for row in cells(named(dialog, "Answer key"))] == [
        ["About the economy · Positive · Jobs; Tax", "ok"],
        ["Something else", ""],
        ["Prices", ""],
    ]
    assert "2 of 3 answered" in words_on(dialog)


def test_a_format_that_cannot_carry_the_codebook_is_not_offered(open_window, study, monkeypatch):
    set_design(study)
    judged_round(study, {"Ann": "??"})
    asked = []
    monkeypatch.setattr(dialogs, "one_of", lambda *arguments: asked.extend(arguments[2:]))

    click(open_window(study.path), "Send packets…")

    question, offered = asked
    assert "doccano and Prodigy take one label for each sentence" in question
    assert (len(offered), any("doccano" in each for each in offered)) == (6, False)


def test_sheets_are_not_offered_for_an_article_that_no_cell_holds(open_window, study, monkeypatch):
    judged_articles(study, ["Short.", "The ferry is late. " * 2000])
    asked = []
    monkeypatch.setattr(dialogs, "one_of", lambda *arguments: asked.extend(arguments[2:]))

    click(open_window(study.path), "Send packets…")

    question, offered = asked
    assert question.count("a spreadsheet's cell holds 32,767") == 1
    assert "The article “The ferry is late." in question
    assert {"CSV files", "Excel workbooks"}.isdisjoint(offered)
