from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.debates.finding import stance_runs
from core.debates.own_scores import add_speaker_model
from core.debates.predicting import predict_stance
from core.debates.store.debates import add_debate
from core.models.runs import ErrorsLink, Task
from tests.annotator.window.review.debates.gui_actions import (
    click_speaker,
    drag,
    for_debate,
    labels,
    reading,
)
from tests.annotator.window.user import choose_from_menu, named
from tests.core.debates.stance.made_up import moved


def test_the_chooser_shows_an_imported_model_at_once_and_it_has_no_words(study, ferries, review):
    add_speaker_model(study, "<b>bert", {("031", "Ann"): -2.0, ("031", "Bob"): 1.0})
    runs, shell = stance_runs(study), review(ferries)

    for_debate(shell, "Show <b>bert+links")
    click_speaker(shell, "Ann")

    assert "Model: <b>bert" in reading(shell)
    assert labels(shell) == {"Ann": "oppose", "Bob": "support"}
    assert "Their score from “<b>bert” pulls 2.00 towards oppose" in reading(shell)
    assert "no words to show" in reading(shell)

    choose_from_menu(shell, "Next Model")
    assert (len(labels(shell)), stance_runs(study)) == (5, runs)
    assert not shell.view.page.debates.view.parameters.scales["mover"].isVisible()


def test_the_errors_of_a_model_that_was_removed_are_not_offered(ferries, review):
    shell = review(ferries)

    shell.view.page.show_errors(ErrorsLink(Task.STANCE, "bert"))

    assert "“bert” has been removed" in shell.statusBar().currentMessage()


def test_the_mover_has_a_slider_and_a_place_in_the_evidence(study, review):
    for number in range(4):
        add_debate(study, moved(f"Motion {number}", number % 2))
    predict_stance(study, true_party=True)
    shell = review(study.path)
    assert "6 of 6 speakers right" in reading(shell)

    click_speaker(shell, "Member 2")
    QTest.keyClick(named(shell, "Pulls on the speaker"), Qt.Key.Key_Down)
    assert "of Blue speakers to support. It learned this from other debates." in reading(shell)

    list(drag(shell.view.page.debates.view.parameters.scales["mover"], 0))
    assert "6 of 6 speakers right" not in reading(shell)
