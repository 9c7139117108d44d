import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QSplitter

from core.models.runs import ErrorsLink, Task
from tests.annotator.window.pointer import click_words
from tests.annotator.window.review.debates.gui_actions import (
    click_speaker,
    click_tab,
    labels,
    listed_debates,
)
from tests.annotator.window.review.sentences.reviewer import (
    browse,
    choose,
    chosen_text,
    column,
    settle,
    type_in,
)
from tests.annotator.window.user import click, named, press, words_on


@pytest.fixture
def shell(review, sample):
    return review(sample)


def search(shell, words):
    press(shell, "Ctrl+F")
    type_in(shell, words)
    press(shell, "Return")
    settle(shell)


def go_to_the_closest_speech(shell):
    """Return its speaker, and the sentence of it that is closest."""
    press(shell, "Alt+4")
    _, origin, passage, *_ = chosen_text(shell).splitlines()
    click_words(shell, "Chosen sentence", origin)
    return origin.split(" · ")[0], passage


def corrected(shell):
    return shell.view.session.study.column(
        "SELECT text FROM current_corrections JOIN sentences ON id = sentence_id"
    )


def said(shell, speaker=None):
    """What the transcript has, which the list does not read."""
    turns = shell.view.page.debates.view.view_model.editor.transcript.turns
    return " ".join(it.text for it in turns if speaker in (None, it.speaker)).split()


def words_listed(shell):
    return " ".join(column(settle(shell), "Text")).split()


def test_the_list_is_of_the_chosen_debate_or_speaker_and_errors_are_one_click_away(shell):
    assert words_listed(shell) == said(shell)

    click_tab(shell, "Errors")
    errors = words_listed(shell)
    assert "18 errors against standard A" in words_on(shell)

    speaker = next(iter(labels(shell)))
    click_speaker(shell, speaker)
    assert words_listed(shell) == said(shell, speaker)
    press(shell, "Esc", "Esc")
    assert words_listed(shell) == errors

    press(shell, "Ctrl+]")
    assert words_listed(shell) == said(shell)
    click_speaker(shell, next(iter(labels(shell))))
    choose(shell, "Show", "The whole debate")
    assert words_listed(shell) == said(shell)


def test_a_sentence_leads_to_a_speech_and_that_to_the_news_on_its_subject(shell):
    browse(shell)
    search(shell, "ferry")
    found = column(shell, "Text")
    _, passage = go_to_the_closest_speech(shell)
    assert passage in named(shell, "Transcript").toPlainText()
    assert column(settle(shell), "Text") == found

    press(shell, "Ctrl+Shift+B")
    click(settle(shell), "News on this")

    news = column(settle(shell), "Text")
    assert "from the news, closest to Ferry" in words_on(shell)
    assert news
    assert set(news) < set(found) - {passage}


def test_a_speechs_own_sentence_is_corrected_from_the_transcript(shell):
    _, passage = go_to_the_closest_speech(shell)

    click_words(shell, "Transcript", passage[:30])
    press(shell, "5")

    assert corrected(shell) == [passage]


def test_a_search_narrows_the_debates_too(shell):
    search(shell, "turbines")

    assert 0 < len(listed_debates(shell)) < 8


def test_undo_is_for_the_side_that_was_used_last(shell):
    press(shell, "1")
    shell.view.session.errors_wanted.emit(ErrorsLink(Task.STANCE, "tuned"))
    debates = shell.view.page.debates
    press(shell, "Ctrl+Left", "3")
    assert debates.view.view_model.editor.outcome.scenario.pins

    press(shell, "Ctrl+Z")
    assert not debates.view.view_model.editor.outcome.scenario.pins
    assert len(corrected(shell)) == 1

    QTest.mouseClick(named(shell, "Sentences").viewport(), Qt.MouseButton.LeftButton)
    press(shell, "Ctrl+Z")
    assert corrected(shell) == []


def test_the_splitter_is_where_it_was_left(shell, review, sample):
    handle = shell.view.page.findChild(QSplitter).handle(1)
    before = shell.view.page.sentences.width()
    QTest.mousePress(handle, Qt.MouseButton.LeftButton, pos=QPoint(4, 100))
    QTest.mouseMove(handle, QPoint(-56, 100))
    QTest.mouseRelease(handle, Qt.MouseButton.LeftButton)
    left_at = shell.view.page.sentences.width()
    shell.close()

    assert left_at > before
    reopened = review(sample)
    reopened.resize(shell.size())
    assert settle(reopened).view.page.sentences.width() == pytest.approx(left_at, abs=2)
