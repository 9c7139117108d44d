import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar

from core.coding.codebook.labels import Meaning
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.labelling import open_block, open_packet
from core.coding.store.judgments import current_judgments
from tests.annotator.window.user import click, hold, named, press, visible, words_on
from tests.judged import first_answers, judged_round


@pytest.fixture
def packet(study, tmp_path):
    judged_round(study, {"Ann": "????", "Bo": "3333"})
    return write_packets(study, tmp_path / "out").packets[0].path


@pytest.fixture
def window(open_window, packet):
    shell = open_window(packet)
    press(shell, "Return")
    return shell


def stored(packet):
    with open_packet(packet) as labelling:
        return [answer.verdict for answer in first_answers(labelling)]


def test_a_packet_opens_on_the_guidelines_and_no_key_labels_there(open_window, packet):
    shell = open_window(packet)

    assert "Be brief." in named(shell, "Guidelines").toPlainText()
    assert visible(shell, QTabBar) == []
    press(shell, "1", "0")
    assert stored(packet) == [""] * 4


def test_each_key_is_committed_before_the_next_sentence_shows(window, packet):
    press(window, "2")
    assert stored(packet) == ["positive", "", "", ""]
    assert "Saved sentence 1: Positive opinion" in words_on(window)

    press(window, "0", "7", "5")
    assert stored(packet) == ["positive", "not a sentence", "uncertain", "mixed"]
    assert packet.name in words_on(window)


def test_a_held_key_labels_one_sentence(window, packet):
    hold(window, "1")

    assert stored(packet) == ["fact", "", "", ""]


@pytest.mark.parametrize(
    ("text", "verdict"), [("Fact", "fact"), ("0  Not a sentence", "not a sentence")]
)
def test_a_double_click_labels_one_sentence(window, packet, text, verdict):
    (button,) = [each for each in visible(window, QAbstractButton) if each.text() == text]
    place = button.mapTo(window, button.rect().center())

    QTest.mouseDClick(window.windowHandle(), Qt.MouseButton.LeftButton, pos=place)

    assert stored(packet) == [verdict, "", "", ""]


def test_a_digit_in_a_note_gives_no_label_and_the_note_survives_closing(window, packet):
    press(window, "N", "1", "0", "Left", "3")
    window.close()

    with open_packet(packet) as labelling:
        assert (first_answers(labelling)[0].note, labelling.done) == ("130", 0)


def test_going_back_shows_ones_own_label_and_it_can_be_changed_or_undone(window, packet):
    press(window, "2", "Left")
    assert named(window, "Positive opinion, key 2").accessibleDescription() == "chosen"

    press(window, "3")
    assert stored(packet)[0] == "negative"
    press(window, "Ctrl+Z")
    assert stored(packet)[0] == "positive"


def test_skipped_sentences_are_offered_at_the_end(window, packet):
    press(window, "1", "Right", "Right", "Right")
    assert "3 sentences skipped" in words_on(window)

    click(window, "Go to the first")
    press(window, "4")
    assert stored(packet) == ["fact", "neutral", "", ""]


def test_a_packet_reopens_where_it_was_left(window, open_window, packet):
    press(window, "1", "1")
    sentence = named(window, "Sentence").accessibleDescription()
    window.close()

    assert named(open_window(packet), "Sentence").accessibleDescription() == sentence


def test_the_screen_shows_markup_as_text_and_nothing_of_the_article_or_the_others(window):
    shown = words_on(window)

    assert "<b>late</b> & full" in shown
    assert not any(secret in shown for secret in ("Bo", "headline", "Harbour Post", "doc-", "🚢"))
    assert {label.textFormat() for label in visible(window, QLabel)} == {Qt.TextFormat.PlainText}


def test_a_researcher_labels_their_own_block_in_the_study(open_window, study):
    judged_round(study, {"Bo": "33", "Ann": "??"})
    shell = open_window(study.path, "label")

    click(shell, "Label this block")
    press(shell, "Return", "1")
    shell.close()

    own = [it.label for it in current_judgments(study) if it.evaluator == "Ann"]
    assert own == [Meaning.FACT]
    assert "1 of 2 done" in words_on(open_window(study.path, "label"))


def test_someone_elses_labels_are_not_opened_by_accident(open_window, study, answer):
    judged_round(study, {"Bo": "3?", "Ann": "??"})
    shell = open_window(study.path, "label")
    answer("confirm", False)

    press(shell, "Return")

    assert "Whose block is yours?" in words_on(shell)


def test_a_label_that_was_refused_is_not_shown_as_saved(open_window, study):
    judged_round(study, {"Ann": "??", "Bo": "??"})
    shell = open_window(study.path, "label")
    press(shell, "Return", "Return")
    team.close_round(study, 1)

    press(shell, "1")

    assert "no longer open" in shell.banner.message.text()
    assert "Saved" not in words_on(shell)
    assert open_block(study, "Ann").done == 0
