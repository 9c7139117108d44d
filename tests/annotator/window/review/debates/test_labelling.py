import pytest

from annotator.window.session import Session
from annotator.window.widgets import dialogs
from core.debates.labelling import standing_labels
from core.debates.predicting import predict_stance
from core.debates.store.debates import add_debate
from tests.annotator.window.review.debates.gui_actions import (
    for_debate,
    for_speaker,
)
from tests.annotator.window.user import (
    click,
    hold,
    named,
    press,
    wait_until_idle,
    words_on,
)
from tests.core.debates.stance.made_up import corpus, debate, without_votes


@pytest.fixture
def opened(review, study, monkeypatch):
    """Jobs run in this process, which is quicker."""

    def run(session, title, workflow, *arguments, on_done, **keywords):
        result = workflow(session.study, *arguments, **keywords)
        session.changed.emit()
        on_done(result)

    def opened(*recorded):
        monkeypatch.setattr(Session, "run", run)
        for each in recorded:
            add_debate(study, each)
        predict_stance(study)
        shell = review(study.path)
        return shell, shell.view.page.debates.view

    return opened


def test_speakers_are_labelled_and_checked_by_keys_with_no_prediction_in_view(opened, study):
    shell, view = opened(*map(without_votes, corpus(2)))
    assert "nobody has a side" in words_on(shell)

    click(shell, "Label speakers")
    first = view.labelling.speaker
    assert "this bill" in named(shell, "The speaker's words").toPlainText()
    hold(shell, "2")
    assert list(standing_labels(study)) == [first]
    press(shell, "Ctrl+Z", "3", "Backspace")
    assert (standing_labels(study), view.labelling.speaker) == ({}, first)
    press(shell, "1", "2", "1", "2", "Escape")
    wait_until_idle(shell)
    assert view.graph.isVisible()
    assert not view.view_model.editor.run.is_stale
    assert "not yet checked" in words_on(shell)

    click(shell, "Check accuracy")
    assert not any(it.isVisible() for it in (view.graph, view.table, view.card, view.chooser))
    assert shell.view.page.sentences.isHidden()
    press(shell, "3", *"1" * 9, "2")  # the eleventh key finds nobody to label
    assert not view.graph.isVisible()
    press(shell, "Backspace")
    assert sum(it.is_held_out for it in standing_labels(study).values()) == 9
    press(shell, "1", "Escape", "Ctrl+Z")
    wait_until_idle(shell)
    assert "of 9 random speakers labelled blind, leaving out 1 unclear" in words_on(shell)
    assert sum(it.is_held_out for it in standing_labels(study).values()) == 10


def test_a_chosen_speakers_label_moves_the_graph_and_can_be_withdrawn(opened, answer, monkeypatch):
    shell, view = opened(without_votes(debate("One")))

    for_speaker(shell, "Label This Speaker")
    press(shell, "1")
    assert set(view.view_model.outcome.sides.values()) == {"support"}
    assert view.view_model.outcome.results[view.view_model.selection.speaker].is_labelled

    said = []
    monkeypatch.setattr(dialogs, "report", lambda *words: said.append(words[-1]))
    answer("text", "That it fail")
    for_debate(shell, "State the Question…")
    assert "1 label here under the earlier wording" in said[0]

    for_speaker(shell, "Withdraw This Speaker's Label")
    assert not view.view_model.outcome.sides


def test_a_question_is_stated_and_another_corpus_borrowed_only_by_choice(opened, answer):
    shell, view = opened(without_votes(debate("Questions", "Hansard", 12)), *corpus(2))
    view.view_model.go_to("Questions")
    wait_until_idle(shell)
    assert "no motion" in words_on(shell)

    answer("text", "That <b>it</b> is right")
    click(shell, "State the question…")
    click(shell, "Label speakers")
    assert "That &lt;b&gt;it" in words_on(shell)
    press(shell, "Escape")
    assert not view.view_model.outcome.sides

    answer("one_of", "Council")
    for_debate(shell, "Learn From Another Corpus…")
    wait_until_idle(shell)
    assert len(view.view_model.outcome.sides) == 12
    assert "Learned from Council" in words_on(shell)
