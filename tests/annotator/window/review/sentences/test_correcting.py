from core.coding.codebook.labels import Meaning
from core.models.review.correcting import Reviewer
from core.models.review.view import Remarks
from tests.annotator.window.review.sentences.reviewer import (
    choose,
    chosen_text,
    column,
    listed,
    settle,
    type_in,
)
from tests.annotator.window.user import choose_from_menu, click, hold, named, press, words_on


def remarks(study, id):
    return Reviewer(study).sentence(id).remarks


def corrections(study):
    return dict(study.rows("SELECT sentence_id, label FROM current_corrections"))


def test_one_key_corrects_and_moves_on_and_it_is_there_after_reopening(shell, study, review):
    press(shell, "1")
    click(shell, "Neutral")

    assert "The rise is a dreadful" in chosen_text(shell)
    assert named(shell, "Sentences").currentIndex().row() == 2
    assert "Predictions are out of date" in words_on(shell)
    shell.close()
    assert column(review(study.path), "Corrected") == ["■ Fact", "○ Neutral", ""]


def test_a_corrected_sentence_says_why_its_prediction_may_stay_wrong(shell):
    press(shell, "1")
    assert "predicted without it" not in chosen_text(shell)

    press(shell, "Up")
    assert "predicted without it" in chosen_text(shell)


def test_a_held_key_corrects_one_sentence(shell, study):
    hold(shell, "1")

    assert corrections(study) == {3: "fact"}


def test_a_digit_typed_in_a_field_or_a_filter_corrects_nothing(shell, study):
    for opener in ("N", "T", "Ctrl+F", "Ctrl+Shift+F"):
        press(shell, opener)
        type_in(shell, "4")
        press(shell, "Esc")

    assert corrections(study) == {}
    assert remarks(study, 3) == Remarks(None, "4", ("4",))


def test_backspace_in_a_field_or_a_filter_withdraws_nothing(shell, study):
    press(shell, "1", "Up")
    for opener in ("N", "T", "Ctrl+F", "Ctrl+Shift+F"):
        press(shell, opener, "Backspace", "Esc")

    assert corrections(study) == {3: "fact"}


def test_undo_returns_to_the_sentence_and_redo_corrects_it_again(shell, study):
    press(shell, "1", "2", "Ctrl+Z", "Ctrl+Z")
    assert corrections(study) == {}
    assert named(shell, "Sentences").currentIndex().row() == 0

    press(shell, "Ctrl+Shift+Z")
    assert corrections(study) == {3: "fact"}

    press(shell, "Backspace")
    assert corrections(study) == {}


def test_tags_are_counted_and_lead_to_their_sentences(shell):
    for typed in ("numbers, quote", "Numbers"):
        press(shell, "T")
        type_in(shell, typed)
        press(shell, "Return", "Down")
    press(shell, "Ctrl+Shift+F")
    assert "Tags: numbers (2) and quote (1)" in words_on(settle(shell))

    choose(shell, "Tag", "quote (1)")
    assert listed(shell) == [3]


def test_a_half_typed_note_survives_a_refresh_and_stays_with_its_sentence(shell, study):
    press(shell, "N")
    type_in(shell, "a price")
    shell.view.page.refresh()
    type_in(settle(shell), " list")
    click(shell, "Fact")

    assert remarks(study, 3) == Remarks(Meaning.FACT, "a price list")
    assert named(shell, "Note").text() == ""


def test_a_half_typed_note_is_saved_on_quitting(shell, study):
    press(shell, "N")
    type_in(shell, "a price")
    shell.close()

    assert remarks(study, 3).note == "a price"


def test_no_key_corrects_while_a_chosen_sentence_is_on_its_way(shell, study):
    shell.view.page.debates.sentence_chosen.emit(12)
    choose_from_menu(shell, "Fact")
    assert corrections(study) == {}

    press(settle(shell), "1")
    assert corrections(study) == {12: "fact"}
