import csv

from PySide6.QtCore import Qt

from annotator.window.review.sentences import feed
from core.coding.codebook.labels import Coarse, Meaning
from core.coding.judgments import Standard
from core.models.predictions import Prediction
from core.models.runs import ErrorsLink, Task
from core.studies import create_study
from tests.annotator.window.pointer import click_words
from tests.annotator.window.review.sentences.reviewer import (
    browse,
    choose,
    chosen_text,
    column,
    listed,
    settle,
    type_in,
)
from tests.annotator.window.user import click, export, named, press, words_on
from tests.core.models.review import made_up
from tests.core.models.review.made_up import text


def test_review_opens_on_the_surest_errors(shell):
    assert listed(shell) == [3, 5, 2]
    assert column(shell, "Gold") == ["■ Fact", "■ Fact", "◆ Opinion"]
    assert "3 errors against standard A" in words_on(shell)


def test_an_error_shows_the_evaluators_own_labels_but_no_names(shell):
    assert "Judged Fact, Neutral" in chosen_text(shell)
    assert "Ann" not in chosen_text(shell)

    press(shell, "Down", "Down")
    assert "Judged Negative ×2" in chosen_text(shell)


def test_filters_add_up_are_named_and_can_be_cleared(shell):
    press(shell, "Ctrl+Shift+F")
    choose(shell, "Level", "with polarity")
    assert listed(shell) == [3, 6, 5, 2, 7]

    choose(shell, "Source", "Gazette")
    choose(shell, "Confusion", "Negative called positive (1)")
    assert listed(shell) == [6]
    assert "negative called positive · from Gazette" in words_on(shell)

    click(shell, "Clear filters")
    choose(shell, "Standard", "Standard B")
    assert listed(shell) == [2]


def test_the_list_grows_as_it_scrolls(review, study, monkeypatch):
    monkeypatch.setattr(feed, "FIRST", 3)
    monkeypatch.setattr(feed, "STEP", 2)
    shell = review(study.path)
    browse(shell)

    press(shell, "Esc")
    for _ in range(5):
        press(settle(shell), "Ctrl+End")

    assert listed(shell) == list(made_up.SENTENCES)
    assert "13 sentences" in words_on(shell)


def test_a_search_without_matches_offers_the_way_back(shell):
    press(shell, "Ctrl+F")
    type_in(shell, "zeppelin")
    press(shell, "Return")
    assert "No sentence matches" in words_on(settle(shell))

    click(shell, "Clear search and filters")
    assert listed(settle(shell)) == [3, 5, 2]
    assert named(shell, "Search").text() == ""
    assert named(shell, "Sentences").hasFocus()


def test_a_search_that_cannot_be_read_says_why_and_leaves_the_list(shell):
    press(shell, "Ctrl+F")
    type_in(shell, "(island OR ticket*")
    press(shell, "Return")
    assert "a ( that is never closed" in words_on(shell)
    assert listed(settle(shell)) == [3, 5, 2]

    press(shell, "Ctrl+F", "End")
    type_in(shell, ")")
    press(shell, "Return")
    assert listed(settle(shell)) == [3, 2]
    assert "never closed" not in words_on(shell)


def test_an_oriented_word_is_marked_after_emoji_and_markup_stays_text(shell):
    browse(shell)
    press(shell, "Esc", "Down", "Down", "Down")

    assert "😀😀 <b>new</b> boats & their crews are wonderful+." in chosen_text(shell)
    assert "For opinion" in chosen_text(shell)
    document = named(shell, "Chosen sentence").document()
    fills = [document.find(word).charFormat().background().style() for word in ("are", "wonderful")]
    assert fills == [Qt.BrushStyle.NoBrush, Qt.BrushStyle.SolidPattern]


def test_a_sentence_is_shown_in_its_article_and_return_lists_that(shell):
    press(shell, "Down", "Alt+2")
    assert all(text(id) in chosen_text(shell) for id in (6, 7, 8))

    press(shell, "Return")
    assert listed(settle(shell)) == [5, 6, 7, 8]

    press(shell, "Esc")
    assert listed(settle(shell)) == [3, 5, 2]
    assert named(shell, "Sentences").currentIndex().row() == 1


def test_an_awaited_sentence_leaves_the_list_and_the_context(shell, study, qtbot):
    browse(shell)
    press(shell, "Esc", *["Down"] * 8)
    assert text(10) in chosen_text(shell)

    with qtbot.waitSignal(shell.view.session.changed, timeout=60_000):
        made_up.await_a_school_sentence(study)

    assert 10 not in listed(settle(shell))
    for tab in ("Alt+1", "Alt+2"):
        press(shell, tab)
        assert "awaits a judgment" in chosen_text(shell)
        assert "kitchens" not in chosen_text(shell)


def test_results_lead_to_one_classifiers_errors_beside_the_other_models(shell, study):
    made_up.evaluated(study, other={1: Prediction(Coarse.OPINION, 0.7)})

    shell.view.session.errors_wanted.emit(ErrorsLink(Task.SENTENCES, "other", Standard.A))
    press(settle(shell), "Alt+3")

    assert (listed(shell), column(shell, "Predicted")) == ([1], ["◆ Opinion"])
    assert chosen_text(shell).split()[-6:] == ["Opinion", "1", "of", "2", "0.70", "other"]


def test_the_other_classifiers_answer_on_request(shell):
    browse(shell)
    press(shell, "Esc", "Ctrl+End", "Alt+3")
    assert "starter" not in chosen_text(shell)

    click_words(shell, "Chosen sentence", "Ask the other models")

    assert "starter" in chosen_text(shell)
    assert "models could not run" in words_on(shell) + shell.statusBar().currentMessage()


def test_a_wrongly_classed_article_is_listed_whole_and_no_key_corrects_it(shell, study):
    made_up.evaluated(study, Task.DOCUMENTS, bayes={made_up.WIND: Prediction(Meaning.FACT, 0.7)})

    shell.view.session.errors_wanted.emit(ErrorsLink(Task.DOCUMENTS, "bayes"))
    press(settle(shell), "1", "Backspace")

    assert column(shell, "Text") == ["Ridge · Gazette"]
    assert study.value("SELECT count(*) FROM corrections") == 0


def test_the_view_is_exported_as_it_is_listed(shell, answer, tmp_path):
    answer("file_to_save", tmp_path / "errors.csv")

    export(shell, "This list")
    settle(shell)

    with (tmp_path / "errors.csv").open(encoding="utf-8-sig", newline="") as file:
        assert [row["text"] for row in csv.DictReader(file)] == [text(3), text(5), text(2)]


def test_each_empty_state_has_the_button_that_mends_it(review, tmp_path, monkeypatch):
    with create_study(tmp_path / "new.aisle") as study:
        shell = review(study.path)
        session = shell.view.session
        assert "No sentences yet" in words_on(shell)

        made_up.add_text(study)
        session.changed.emit()
        monkeypatch.setattr(session, "run", lambda _, job: job(study) and session.changed.emit())
        click(settle(shell), "Predict")
        assert listed(settle(shell)) == [11, 12, 13]  # of the debate, which now has its graph

        press(shell, "Ctrl+Shift+R")
        settle(shell)
        click(shell, "Collect judgments")
        assert shell.view.page_name == "study"
