import pytest

from core.base.errors import Refusal
from core.coding.agreement.in_study import study_agreement
from core.coding.codebook.labels import Level, Meaning
from core.coding.judgments import Standard
from core.models.review.browsing import list_sentences, prediction_status
from core.models.review.correcting import Reviewer, tag_counts
from core.models.review.reading import document_sentences
from core.models.review.view import Remarks, Show, View
from core.models.runs import MAIN_MODEL
from core.study.file import Study
from tests.core.models.review import made_up
from tests.judged import standard_labels


def test_no_correction_changes_agreement_or_a_standard(study):
    def figures():
        standards = [standard_labels(study, each, level) for each in Standard for level in Level]
        return standards, study_agreement(study)

    before = figures()
    reviewer = Reviewer(study)
    for id in made_up.SENTENCES:
        reviewer.correct(id, Meaning.MIXED)
        reviewer.set_shared_tags([id], "wrong gold")

    assert prediction_status(study).corrections == len(made_up.SENTENCES)
    assert figures() == before


def test_a_correction_is_committed_and_outlives_a_new_run(study):
    Reviewer(study).correct(11, Meaning.FACT)
    made_up.predict(study)

    with Study(study.path) as reopened:
        first = document_sentences(reopened, made_up.WIND_SPEECH)[0]
    assert (first.predicted, first.remarks.correction) == (Meaning.NEGATIVE, Meaning.FACT)


def test_undo_and_redo_walk_through_every_kind_of_edit(study):
    reviewer, states = Reviewer(study), [Remarks()]
    for edit, value in (
        (reviewer.correct, Meaning.FACT),
        (reviewer.set_note, "quoted"),
        (reviewer.correct, Meaning.NEUTRAL),
        (lambda id, tags: reviewer.set_shared_tags([id], tags), "b, a"),
        (reviewer.correct, None),
    ):
        edit(3, value)
        states.append(reviewer.sentence(3).remarks)
    assert states[-2] == Remarks(Meaning.NEUTRAL, "quoted", ("a", "b"))

    for state in reversed(states[:-1]):
        reviewer.undo()
        assert reviewer.sentence(3).remarks == state
    assert reviewer.undo() is None
    for state in states[1:]:
        reviewer.redo()
        assert reviewer.sentence(3).remarks == state


def test_a_correction_makes_the_predictions_stale_and_a_note_does_not(study):
    reviewer = Reviewer(study)
    reviewer.set_note(3, "a price")
    reviewer.set_shared_tags([3], "numbers")
    assert not prediction_status(study).stale

    reviewer.correct(3, Meaning.FACT)
    assert MAIN_MODEL in prediction_status(study).stale
    assert list(list_sentences(study, View(Show.CORRECTED)).ids) == [3]


def test_tags_are_counted_however_they_are_typed(study):
    reviewer = Reviewer(study)
    reviewer.set_shared_tags([2], "Loaded word")
    reviewer.set_shared_tags([3], " loaded   WORD ,numbers,, Numbers")

    assert tag_counts(study) == {"Loaded word": 2, "numbers": 1}
    assert list(list_sentences(study, View(tag="numbers")).ids) == [3]


def test_a_sentence_that_awaits_a_judgment_cannot_be_corrected(study):
    awaited = made_up.await_a_school_sentence(study)

    with pytest.raises(Refusal, match="awaits a judgment"):
        Reviewer(study).correct(awaited.id, Meaning.FACT)
