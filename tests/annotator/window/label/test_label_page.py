import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextDocument
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QLabel, QTabBar

from annotator.window.label.screen import Screen
from core.coding.codebook.labels import Meaning
from core.coding.codebook.questions import DEFAULT_CODEBOOK
from core.coding.judgments import Item, ItemAnswers
from core.coding.packets.sending import write_packets
from core.coding.rounds import team
from core.coding.rounds.labelling import open_block, open_packet, outline_of
from core.coding.store.judgments import current_judgments
from core.corpus.documents import Unit
from tests.annotator.window.pointer import click_cell
from tests.annotator.window.user import (
    cells,
    click,
    hold,
    named,
    press,
    visible,
    wait_until_idle,
    words_on,
)
from tests.judged import first_answers, judged_round, set_design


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


def test_a_large_packet_is_read_by_a_job_and_then_works_like_any(
    window, open_window, packet, monkeypatch
):
    press(window, "1")
    window.close()
    monkeypatch.setattr("annotator.window.shell.LARGE_PACKET", 0)

    shell = open_window(packet)
    assert shell.runner.title == "Opening the packet"
    wait_until_idle(shell)
    press(shell, "2")

    assert "2 of 4 done" in words_on(shell)
    assert stored(packet) == ["fact", "positive", "", ""]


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


def test_a_lone_coder_comes_back_to_their_block_without_a_question(designed, open_window, study):
    press(designed, "2")
    designed.close()

    assert "1 of 3 done" in words_on(open_window(study.path, "label"))


def test_a_label_given_while_a_large_block_is_read_again_stays_done_and_can_be_undone(
    open_window, study, monkeypatch
):
    monkeypatch.setattr("core.status.MANY_JUDGMENTS", 0)
    judged_round(study, {"Ann": "???"})
    shell = open_window(study.path, "label")
    wait_until_idle(shell)
    press(shell, "Return")
    session, ask = shell.view.session, shell.view.session.ask

    def label_before_the_answer(workflow, *arguments, on_done, worker):
        def arrive(answer):
            if workflow is outline_of and not current_judgments(study):
                press(shell, "1")
            on_done(answer)

        ask(workflow, *arguments, on_done=arrive)

    monkeypatch.setattr(session, "ask", label_before_the_answer)
    study.set_setting("written", "from outside")
    session.changed.emit()
    wait_until_idle(shell)

    assert "1 of 3 done" in words_on(shell)
    press(shell, "Ctrl+Z")
    assert "0 of 3 done" in words_on(shell)


def test_an_answer_that_was_changed_elsewhere_shows_on_going_back(open_window, study):
    judged_round(study, {"Ann": "???"})
    shell = open_window(study.path, "label")
    press(shell, "Return", "1")
    elsewhere = open_block(study, "Ann")
    elsewhere.move_to(0)
    elsewhere.set_note("On second thoughts")
    elsewhere.move_to(1)

    shell.view.session.changed.emit()
    press(shell, "Left")

    assert named(shell, "Note").text() == "On second thoughts"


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


@pytest.fixture
def designed(open_window, study):
    set_design(study)
    judged_round(study, {"Ann": "???"})
    shell = open_window(study.path, "label")
    press(shell, "Return")  # a lone coder is not asked whose block is theirs
    return shell


def answers(study):
    work = open_block(study, "Ann")
    return [[each.label_for(it) for it in work.block.codebook] for each in work.answers]


def test_a_key_answers_each_question_and_those_ruled_out_are_passed_over(designed, study):
    def footer():
        buttons = visible(designed, QAbstractButton)
        wanted = [it for it in buttons if it.text() in ("←  Back", "X  Not a sentence")]
        return [it.mapTo(designed, it.rect().center()) for it in wanted]

    before = footer()
    press(designed, "1", "1", "3", "1")
    assert (footer(), len(before)) == (before, 2)
    press(designed, "Return", "2", "Left")

    assert answers(study)[:2] == [["yes", "-1", "jobs;tax"], ["no", None, None]]
    shown = [answer for _, answer in cells(named(designed, "Questions"))]
    assert shown == ["Something else", "Not asked", "Not asked"]


def test_the_arrows_or_a_click_go_to_another_question_and_none_is_forgotten(designed, study):
    click_cell(designed, "Questions", 2, 0)
    press(designed, "Up", "3", "Return")
    assert "About the economy?" in words_on(designed)

    press(designed, "1")
    assert answers(study)[0] == ["yes", "1", "none"]


@pytest.mark.parametrize("leaving", ["Up", "Left", "Right", "Ctrl+1", "Ctrl+W"])
def test_ticks_are_saved_on_leaving_their_question(designed, study, leaving):
    press(designed, "1", "2", "2", leaving)

    assert answers(study)[0] == ["yes", "0", "prices"]


def test_a_packet_takes_every_question_and_keeps_ticks_on_closing(open_window, study, tmp_path):
    set_design(study)
    judged_round(study, {"Ann": "??"})
    packet = write_packets(study, tmp_path / "out").packets[0].path
    shell = open_window(packet)

    press(shell, "Return", "X", "1", "4", "3")
    shell.close()

    with open_packet(packet) as work:
        flagged, other = work.answers
        assert (flagged.is_flagged, work.progress) == (True, [True, True])
        assert [other.label_for(it) for it in work.block.codebook] == ["yes", "9", "tax"]


def test_undo_takes_back_the_ticks_before_the_answer_ahead_of_them(designed, study):
    press(designed, "1", "2", "2", "Ctrl+Z", "Right")

    assert answers(study)[0] == ["yes", "0", None]


def test_an_article_keeps_its_paragraphs_and_its_place_and_the_next_opens_at_its_top(qtbot):
    codebook = DEFAULT_CODEBOOK.asked_of(Unit.DOCUMENT)
    text = "\n\n".join(f"BBC قال <b>الوزير</b> {n}." for n in range(90))
    qtbot.addWidget(screen := Screen(codebook, len(text)))
    screen.show()
    bar = screen.text.verticalScrollBar()

    def show(token):
        screen.show_item(Item(token, text, language="ar"), ItemAnswers(codebook), codebook.first)
        return bar.value()

    show("a")
    QTest.keyClick(screen.text, Qt.Key.Key_Space)

    assert show("a") > show("b") == 0
    assert screen.text.toPlainText().split("\n") == text.split("\n\n")
    assert screen.text.document().firstBlock().textDirection() is Qt.LayoutDirection.RightToLeft


def test_an_arabic_sentence_that_starts_with_bbc_runs_from_the_right(qtbot):
    qtbot.addWidget(screen := Screen(DEFAULT_CODEBOOK))
    item = Item("", "BBC تقول إن الخطة ستبدأ.", language="ar")
    screen.show_item(item, ItemAnswers(DEFAULT_CODEBOOK), DEFAULT_CODEBOOK.first)

    [shown] = [QTextDocument(it.text()) for it in screen.findChildren(QLabel) if "BBC" in it.text()]
    assert shown.firstBlock().textDirection() is Qt.LayoutDirection.RightToLeft
