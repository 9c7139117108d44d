import csv
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from annotator.window.widgets import dialogs
from core.corpus.store.documents import document_id, sentences_of
from core.models.review.reading import document_sentences
from core.models.runs import ErrorsLink, Task
from core.tables.figures import FigureSize
from tests.annotator.window.pointer import LEFT, click_cell, click_words
from tests.annotator.window.review.debates.gui_actions import (
    click_speaker,
    listed_debates,
    pin,
    reading,
)
from tests.annotator.window.user import (
    cells,
    choose_from_menu,
    click,
    export,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.core.debates.whatif.ferries import ED, add_debates, run_model


def test_the_graph_the_table_and_the_transcript_share_one_selection(shell):
    click_speaker(shell, "Cy")
    press(shell, "F7", "F8")
    table, transcript = named(shell, "Speakers"), named(shell, "Transcript")
    assert table.current().speaker == "Cy"

    click_words(shell, "Transcript", "Bob")
    assert table.current().speaker == "Bob"
    assert "Her bill is <b>a folly</b>." in transcript.toPlainText()

    click_cell(shell, "Speakers", 4)
    press(shell, "F5")
    assert named(shell, "Graph of the debate").scene.selection.speaker == ED
    assert transcript.toPlainText().startswith(ED)


def test_a_reference_in_the_transcript_can_be_followed_with_the_keys(shell):
    click_speaker(shell, "Cy")
    press(shell, "F8")
    named(shell, "Transcript").setFocus()
    press(shell, "Right", "Right", "Return")

    assert named(shell, "Graph of the debate").scene.selection.speaker == "Bob"


def test_the_table_sorts_by_margin(shell):
    press(shell, "F7")
    table = named(shell, "Speakers")
    header = table.horizontalHeader()
    place = header.rect().center()
    place.setX(header.sectionViewportPosition(7) + 20)
    QTest.mouseClick(header.viewport(), LEFT, pos=place)

    assert [row[0] for row in cells(table)] == ["Cy", "Bob", ED, "Ann", "Di"]


def test_arrows_walk_the_graph_and_a_zoomed_graph_can_still_be_clicked(shell):
    graph = named(shell, "Graph of the debate")
    click_speaker(shell, "Di")
    QTest.keyClick(graph, Qt.Key.Key_Right)
    assert graph.scene.selection.speaker in ("Cy", "Bob")  # which is nearer depends on the height

    click_speaker(shell, "Cy")
    before = graph.scene.viewport.points.copy()
    press(shell, "Ctrl+=")
    assert (graph.scene.viewport.points != before).any()
    click_speaker(shell, ED)
    assert graph.scene.selection.speaker == ED
    assert "<u>boats" in reading(shell)


def test_the_whole_debate_shows_what_the_model_leaves_out(shell):
    press(shell, "Shift+F8")
    assert named(shell, "Whole debate").isChecked()
    transcript = named(shell, "Transcript")
    assert "Gil (left out by the model)" in transcript.toPlainText()

    transcript.verticalScrollBar().setValue(transcript.verticalScrollBar().maximum())
    click_words(shell, "Transcript", "Gil")
    assert "The model reads no speech of theirs" in reading(shell)


def test_a_search_narrows_the_debates_and_the_speakers(shell):
    shell.view.page.debates.search("harb* -zeppelin")
    wait_until_idle(shell)
    press(shell, "F7")

    assert [row[0] for row in cells(named(shell, "Speakers"))] == ["Cy"]
    assert listed_debates(shell) == ["031"]
    press(shell, "F8")
    marks = named(shell, "Transcript").extraSelections()
    assert [mark.cursor.selectedText().lower() for mark in marks] == ["harbour"]

    shell.view.page.debates.search("tolls")
    assert "No match here, but in 1 other debate" in reading(shell)
    shell.view.page.debates.search("zeppelin")
    assert "No match in any debate" in reading(shell)


def test_results_lead_to_the_debate_with_most_errors(shell):
    chooser = named(shell, "Debate")
    press(shell, "Ctrl+]")
    shell.view.page.show_errors(ErrorsLink(Task.STANCE, "tuned"))

    assert chooser.currentText() == "031"
    assert "wrong: voted against" in reading(shell)


def test_a_debate_with_one_speaker_and_no_votes_or_parties_is_shown_in_every_view(shell, study):
    shell.view.page.debates.show_speech(document_id(study, "Parish-0"))
    assert "The hall needs a roof." in named(shell, "Transcript").toPlainText()
    assert "No votes to score against" in reading(shell)
    assert "Not validated" in reading(shell)

    for key in "F6", "F7", "F5":
        press(shell, key)
        wait_until_idle(shell)
        assert not shell.grab().isNull()


def test_the_speakers_and_the_graph_are_exported(shell, answer, tmp_path, monkeypatch):
    click_speaker(shell, "Bob")
    pin(shell, "oppose")
    captions = []

    def figure_target(parent, title, text):
        captions.append(text)
        return tmp_path / "g.svg", FigureSize()

    monkeypatch.setattr(dialogs, "figure_target", figure_target)
    files = {"s.csv": "This debate's sp", "all.csv": "The speakers of", "g.svg": "This debate's gr"}
    for name, command in files.items():
        answer("file_to_save", tmp_path / name)
        export(shell, command)
        wait_until_idle(shell)

    with (tmp_path / "s.csv").open(encoding="utf-8-sig") as file:
        cy = list(csv.DictReader(file))[2]
    assert (cy["label"], cy["predicted"], cy["scenario"]) == ("oppose", "support", "Scenario 1")
    with (tmp_path / "all.csv").open(encoding="utf-8-sig") as file:
        cy = list(csv.DictReader(file))[2]
    assert (cy["speaker"], cy["predicted"], cy["scenario"]) == ("Cy", "support", "oppose")
    drawing = ElementTree.parse(tmp_path / "g.svg").getroot()
    words = {text.strip() for text in drawing.itertext()}
    assert {"Ann", "pinned", "flipped", "Predicted party (speakers)", "Red (2)"} <= words
    assert not any("speakers right" in text for text in words)
    assert "scenario “Scenario 1”: 4 of 5" in captions[0]
    assert not drawing.findall(".//{*}image")


def test_a_search_also_narrows_debates_that_arrive_later(review, study):
    shell = review(study.path)
    shell.view.page.debates.search("harbour")

    add_debates(study)
    run_model(study)
    shell.view.page.refresh()
    wait_until_idle(shell)

    assert listed_debates(shell) == ["031"]
    press(shell, "F8")
    marks = named(shell, "Transcript").extraSelections()
    assert [mark.cursor.selectedText().lower() for mark in marks] == ["harbour"]


def test_an_empty_pane_names_the_running_job_in_place_of_its_button(review, study):
    add_debates(study)
    shell = review(study.path)
    assert "3 debates, not yet predicted" in reading(shell)

    def buttons():
        return {each.text() for each in visible(shell, QPushButton)}

    click(shell, "Predict who supports")
    assert "Predicting stance…" in words_on(shell.view.page)
    assert not {"Predict who supports", "Predict"} & buttons()

    shell.runner.stop()
    assert {"Predict who supports", "Predict"} <= buttons()


@pytest.mark.slow
def test_a_marked_sentence_opens_on_the_other_side_and_the_other_model_runs(open_window, sample):
    shell = open_window(sample, "review")
    wait_until_idle(shell)
    pane, chosen = shell.view.page.debates, []
    pane.sentence_chosen.connect(chosen.append)
    view_model = pane.view.view_model
    turn = next(
        it
        for it in view_model.editor.transcript.turns
        if it.speaker == view_model.selection.speaker
    )
    sentence = sentences_of(view_model.session.study, turn.document_id)[0]
    assert document_sentences(view_model.session.study, turn.document_id)[0].label

    press(shell, "F8")
    click_words(shell, "Transcript", sentence.text[:12])
    assert chosen == [sentence.id]

    pin(shell, "oppose")
    choose_from_menu(shell, "Next Model")
    assert "1 pinned" in reading(shell)
    assert "Model: paper" in reading(shell)
    assert view_model.analysis.everywhere().tally.pinned == 1
