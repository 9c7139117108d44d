from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from core.coding.store.codebook import about
from core.models.store.corrections import corrected_labels
from core.predicting import predict_every_question
from core.studies import create_study
from tests.annotator.window.review.sentences.reviewer import (
    choose,
    chosen_text,
    settle,
)
from tests.annotator.window.user import cells, named, press, words_on
from tests.core.models.test_questions import add_design, answer


def test_a_set_is_diagnosed_by_label_and_corrected_from_its_prediction(review, tmp_path):
    with create_study(tmp_path / "design.aisle") as study:
        answer(add_design(study), "frames", 1, "jobs;tax")
        predict_every_question(study)
        shell = review(study.path)
        shell.resize(1280, 720)
        choose(shell, "Question", "frames")
        assert "The model answers for every article" in words_on(shell)
        assert "sentence" not in words_on(shell).lower()

        matrix = named(shell, "Confusion matrix")
        assert matrix.verticalHeaderItem(0).text() == "Tax"
        assert [matrix.item(0, at).text() for at in (0, 1)] == ["32", "1"]
        missed = matrix.visualItemRect(matrix.item(0, 1)).center()
        QTest.mouseClick(matrix.viewport(), Qt.MouseButton.LeftButton, pos=missed)
        assert "tax missed" in words_on(settle(shell))
        assert "Tax missed\nFor jobs" in chosen_text(shell)
        table = named(shell, "Articles")
        assert [(row[2], row[4]) for row in cells(table)] == [("Jobs", "Jobs; Tax")]

        table.setFocus()
        press(shell, "2", "Return")
        assert corrected_labels(about(study, "frames")) == {1: "jobs;prices"}
        assert corrected_labels(study) == {}
