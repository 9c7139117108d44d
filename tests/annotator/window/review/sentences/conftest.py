import shutil

import pytest
from PySide6.QtCore import QTimer

from annotator.window.session import Session
from core.study.file import Study
from core.workflows.opinion.predicting import predict_opinion
from tests.annotator.window.review.sentences.reviewer import settle
from tests.core.workflows.review import made_up


@pytest.fixture(scope="session")
def made_up_study(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "made-up.aisle"
    with Study.create(path) as study:
        made_up.add_text(study)
        made_up.add_judgments(study)
        predict_opinion(study)  # a real run gives cues, and then its labels are set by hand
        study.execute_many(
            "UPDATE sentence_predictions SET label = ?, confidence = ? WHERE sentence_id = ?",
            [(label, sure, id) for id, (_, label, sure, _) in made_up.SENTENCES.items()],
        )
    return path


@pytest.fixture
def study(made_up_study, tmp_path):
    with Study(shutil.copyfile(made_up_study, tmp_path / "review.aisle")) as copy:
        yield copy


@pytest.fixture
def review(open_window, monkeypatch):
    """Opens Review. Questions are answered a moment later, but without the cost of a process."""

    def ask(session, workflow, *arguments, on_done, lane="", **keywords):
        answer = workflow(session.study, *arguments, **keywords)
        shell = session.runner.parent()
        QTimer.singleShot(0, session, lambda: shell.isVisible() and on_done(answer))

    def review(path):
        monkeypatch.setattr(Session, "ask", ask)
        return settle(open_window(path, "review"))

    return review


@pytest.fixture
def shell(review, study):
    return review(study.path)
