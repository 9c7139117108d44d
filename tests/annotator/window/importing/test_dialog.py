import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QDialog

from annotator.window.widgets import dialogs
from core.base.files import home
from core.debates.store.debates import load_debate
from core.importing import TRIED, import_files
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    named,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.corpus.corpora import CASES, TREC, write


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


def test_columns_types_and_dates_are_chosen_with_the_table_in_view(importing, study, tmp_path):
    table = "type;Inhalt;date\nOp-Ed;<b>Bad</b> plan.;03/04/2021\nnews;;\n"
    shell = importing(write(tmp_path / "a.csv", table))

    assert cells(named(dialog_of(shell), "First rows"))[0][:2] == ["Op-Ed", "<b>Bad</b> plan."]
    assert "Which column holds the text?" in words_on(dialog_of(shell))
    finish(shell)
    assert study.value("SELECT count(*) FROM documents") == 0

    pick(shell, "Role of Inhalt", "Text")
    assert "a.csv has 1 article to import, and 1 row to leave out" in words_on(dialog_of(shell))
    pick(shell, "Meaning of Op-Ed", "ed")
    pick(shell, "Dates", "day")
    assert "1 date can be read two ways\n03/04/2021" in words_on(dialog_of(shell))
    finish(shell)

    assert list(study.rows("SELECT type, date FROM documents")[0]) == ["editorial", "2021-04-03"]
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
    assert "has the vote “Ja”" in words_on(dialog_of(shell))
    pick(shell, "Meaning of Ja", "sup")

    assert cells(named(dialog_of(shell), "Name matches"))[0] == ["Levy", "Ann Ford", "", "“Ford”"]
    monkeypatch.setattr(dialogs, "form", choose_nobody)
    click(dialog_of(shell), "Correct a name…")
    wait_until_idle(shell)
    finish(shell)

    recorded = load_debate(study, "Levy")
    assert recorded.ground_truth.votes == {"Ann Ford": "support", "Lee": "oppose"}
    assert [speech.mentions for speech in recorded.debate.speeches] == [(), ()]


def test_escape_imports_nothing_even_while_a_preview_is_on_its_way(importing, study, tmp_path):
    shell = importing(write(tmp_path / "a.csv", "name,text\nLevy,It is bad.\n"))
    QTest.keyClicks(named(dialog_of(shell), "Role of name"), "ti")
    QTest.keyClick(dialog_of(shell), Qt.Key.Key_Escape)
    wait_until_idle(shell)

    assert visible(shell, QDialog) == []
    assert study.value("SELECT count(*) FROM documents") == 0


def test_a_download_is_shown_as_articles_with_the_types_that_its_sections_suggest(importing, study):
    shell = importing(CASES / "nexis_uni.DOCX", TREC / "LA010189", TREC / "WSJ7_001")
    assert named(dialog_of(shell), "Unit").currentText() == "sentences"
    pick(shell, "Type of section NEWS", "bus")

    assert [row[1:5] for row in cells(named(dialog_of(shell), "First rows"))] == [
        ["Ferry fares to rise in spring", "Harbour Courier", "2021-03-03", "business"],
        ["Paying for the pier, part 1", "Harbour Courier", "2021-03-04", "editorial"],
    ]
    finish(shell)
    assert "Imported 6 articles" in words_on(dialog_of(shell))
    assert study.column("SELECT type FROM documents WHERE id < 3") == ["business", "editorial"]


def test_the_encoding_and_a_second_text_column_are_chosen_and_copies_are_listed(
    importing, study, tmp_path
):
    table = "id,text,more\n1,It cost €5 and ½ more.,So it did.\n2,It cost €5 and ½ more.,So it did."
    shell = importing(write(tmp_path / "a.csv", table.encode("cp1252")))
    pick(shell, "Encoding", "Windows-1252")
    pick(shell, "Role of more", "More")
    finish(shell)
    assert study.column("SELECT text FROM documents")[0] == "It cost €5 and ½ more.\n\nSo it did."
    click(dialog_of(shell), "Close")

    choose_from_menu(shell, "Reprints and Repeats…")
    wait_until_idle(shell)
    assert cells(named(dialog_of(shell), "Copies"))[0][:3] == ["Article", "2", "1"]


def test_the_file_menu_imports_the_downloaded_roster(open_window, study, tmp_path):
    import_files(study, [write(tmp_path / "d.csv", "debate,speaker,text\nFerry,400001,Yes.")])
    roster = "first_name,last_name,bioguide_id,govtrack_id\nTessa,Quill,Q1,400001"
    write(home() / "legislators.csv", roster)  # so nothing is downloaded
    shell = open_window(study.path, "study")

    choose_from_menu(shell, "Download and Import Congress's Roster")
    wait_until_idle(shell)

    assert load_debate(study, "Ferry").debate.names == {"400001": "Tessa Quill"}


def test_a_table_of_the_studys_own_sentences_is_refused_in_the_preview(importing, study, tmp_path):
    import_files(study, [write(tmp_path / "a.csv", "id,text\na,Fares rose. Nobody minded.\n")])
    shell = importing(write(tmp_path / "b.csv", "id,text,guess\na:2,Nobody minded.,fact\n"))

    assert "add it under “Your own models”" in words_on(dialog_of(shell))
    finish(shell)
    assert study.value("SELECT count(*) FROM documents") == 1

    QTest.keyClick(named(dialog_of(shell), "Role of id"), Qt.Key.Key_Home)
    wait_until_idle(shell)
    assert "b.csv has 1 article to import" in words_on(dialog_of(shell))


def test_the_first_import_asks_for_the_unit_and_proposes_the_language(importing, study, tmp_path):
    text = "Het kabinet wil de huren verlagen. De oppositie vindt dat niet genoeg."
    shell = importing(write(tmp_path / "a.csv", f"id,inhoud\n1,{text}"))
    pick(shell, "Role of inhoud", "text")
    assert named(dialog_of(shell), "Language").currentText() == "Dutch"
    pick(shell, "Unit", "whole")
    finish(shell)
    click(dialog_of(shell), "Close")
    assert study.column("SELECT text FROM sentences") == [text]

    def change():
        QTest.keyClicks(named(dialog_of(shell), "Unit"), "sen")
        QTest.keyClicks(named(dialog_of(shell), "Language"), "Afr")
        click(dialog_of(shell), "Change")

    QTimer.singleShot(0, change)
    choose_from_menu(shell, "Unit and Language…")
    wait_until_idle(shell)
    assert study.value("SELECT count(*) FROM sentences") == 2
    assert study.column("SELECT language FROM document_traits") == ["af"]


def test_a_question_beyond_the_first_rows_is_asked_too(importing, study, tmp_path):
    rows = "".join(f"Fare {number}.,Fare {number}.\n" for number in range(TRIED + 1))
    shell = importing(write(tmp_path / "a.csv", f"body,content\n{rows}Short.,The whole of it.\n"))
    click(shell, "“content”")
    wait_until_idle(shell)

    assert f"a.csv has {TRIED + 2:,} articles to import." in words_on(shell)
    assert named(shell, "Role of content").currentText() == "Text"


def test_each_file_has_its_own_roles_and_one_that_needs_a_look_says_so(importing, study, tmp_path):
    shell = importing(
        write(tmp_path / "a.csv", "source,text\nThe Echo,Fares rose.\n"),
        write(tmp_path / "b.csv", "paper,Inhalt\nEcho.com,Fares fell.\n"),
    )
    assert "b.csv needs a look." in words_on(shell)
    click(shell, "Show it")
    pick(shell, "Role of Inhalt", "Text")
    for key in [Qt.Key.Key_Down, Qt.Key.Key_Up, *[Qt.Key.Key_Down] * 5]:  # through "Text"
        QTest.keyClick(named(shell, "Role of paper"), key)
        wait_until_idle(shell)
    QApplication.processEvents()
    pick(shell, "Join Echo.com to", "The")
    finish(shell)

    assert study.column("SELECT text FROM documents") == ["Fares rose.", "Fares fell."]
    assert study.column("SELECT source FROM documents") == ["The Echo"] * 2


def test_an_empty_folder_is_refused_in_the_dialog(importing, tmp_path):
    (tmp_path / "empty").mkdir()

    assert "holds no articles or debates" in words_on(dialog_of(importing(tmp_path / "empty")))
