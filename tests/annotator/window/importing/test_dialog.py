import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from annotator.window.widgets import dialogs
from core.study.debates import load_debate
from tests.annotator.window.user import (
    cells,
    click,
    named,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.corpus.corpora import TREC, write


@pytest.fixture
def importing(open_window, answer, study):
    def importing(*paths):
        shell = open_window(study.path, "study")
        answer("files_to_open", list(paths))
        QTest.keyClick(shell, Qt.Key.Key_I, Qt.KeyboardModifier.ControlModifier)
        wait_until_idle(shell)
        return shell

    return importing


def dialog_of(shell):
    (dialog,) = visible(shell, QDialog)
    return dialog


def pick(shell, name, option):
    """As from the keyboard: the first letters of an option choose it."""
    QTest.keyClicks(named(dialog_of(shell), name), option)
    wait_until_idle(shell)
    QApplication.processEvents()  # new boxes are shown on the next turn


def finish(shell):
    click(dialog_of(shell), "Import")
    wait_until_idle(shell)


def test_columns_and_types_are_chosen_with_the_table_in_view(importing, study, tmp_path):
    shell = importing(write(tmp_path / "a.csv", "type;Inhalt\nOp-Ed;<b>Bad</b> plan.\nnews;\n"))

    assert cells(named(dialog_of(shell), "First rows"))[0] == ["Op-Ed", "<b>Bad</b> plan."]
    assert "Choose the column that holds the text." in words_on(dialog_of(shell))
    finish(shell)
    assert study.value("SELECT count(*) FROM documents") == 0

    pick(shell, "Column for text", "Inh")
    assert "a.csv holds 1 article, and 1 row to leave out" in words_on(dialog_of(shell))
    pick(shell, "Meaning of Op-Ed", "ed")
    finish(shell)

    assert study.column("SELECT type FROM documents") == ["editorial"]
    assert "Imported 1 article" in words_on(dialog_of(shell))
    assert "a.csv, row 3" in named(dialog_of(shell), "Details").toPlainText()


def test_votes_and_name_matches_are_corrected_before_the_import(
    importing, study, tmp_path, monkeypatch
):
    def choose_nobody(_parent, _title, _verb, *parts):
        _written, meant = (part for part in parts if isinstance(part, QComboBox))
        meant.setCurrentText("none")
        return True

    table = "debate,speaker,vote,text\nLevy,Ann Ford,Ja,Yes.\nLevy,Lee,no,Ford makes cars.\n"
    shell = importing(write(tmp_path / "d.csv", table))
    assert "Say what these votes mean: “Ja”." in words_on(dialog_of(shell))
    pick(shell, "Meaning of Ja", "sup")

    QTest.keyClick(named(dialog_of(shell), "Preview").tabBar(), Qt.Key.Key_Right)
    assert cells(named(dialog_of(shell), "Name matches"))[0] == ["Levy", "Ann Ford", "", "“Ford”"]
    monkeypatch.setattr(dialogs, "form", choose_nobody)
    click(dialog_of(shell), "Correct a name…")
    wait_until_idle(shell)
    finish(shell)

    recorded = load_debate(study, "Levy")
    assert recorded.answers.votes == {"Ann Ford": "support", "Lee": "oppose"}
    assert [speech.mentions for speech in recorded.debate.speeches] == [(), ()]


def test_the_text_comes_first_and_doubtful_dates_are_asked_about_by_example(
    importing, study, tmp_path
):
    table = "date,text\n2020-06-30,It is bad.\n03/04/2021,It is good.\n"
    shell = importing(write(tmp_path / "a.csv", table))
    assert cells(named(dialog_of(shell), "First rows"))[0] == ["It is bad.", "2020-06-30"]

    pick(shell, "Dates", "day")
    assert "1 date can be read two ways\n03/04/2021" in words_on(dialog_of(shell))
    finish(shell)

    assert study.column("SELECT date FROM documents") == ["2020-06-30", "2021-04-03"]


def test_escape_imports_nothing_even_while_a_preview_is_on_its_way(importing, study, tmp_path):
    shell = importing(write(tmp_path / "a.csv", "name,text\nLevy,It is bad.\n"))
    QTest.keyClicks(named(dialog_of(shell), "Column for title"), "n")
    QTest.keyClick(dialog_of(shell), Qt.Key.Key_Escape)
    wait_until_idle(shell)

    assert visible(shell, QDialog) == []
    assert study.value("SELECT count(*) FROM documents") == 0


def test_what_is_no_table_is_imported_without_a_question(importing, study):
    shell = importing(TREC / "LA010189", TREC / "WSJ7_001")

    assert "Imported 4 articles, with 7 sentences. Left out: 1." in words_on(dialog_of(shell))
    assert study.value("SELECT count(*) FROM documents") == 4
