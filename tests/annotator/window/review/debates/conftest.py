import pytest
from PySide6.QtCore import QTimer

from annotator.window.session import Session
from tests.annotator.window.user import wait_until_idle
from tests.core.workflows.debates.ferries import add_debates, run_model


@pytest.fixture
def answered_in_process(monkeypatch):
    """Starting a background process takes longer than a whole test. Answers still come later."""
    waiting = []

    def ask(session, workflow, *arguments, on_done, lane="", **keywords):
        def answer():
            waiting.pop()
            with session.guard():
                on_done(workflow(session.study, *arguments, **keywords))

        waiting.append(workflow)
        QTimer.singleShot(0, session, answer)

    monkeypatch.setattr(Session, "ask", ask)
    monkeypatch.setattr(Session, "is_busy", property(lambda it: waiting or it.runner.is_busy))


@pytest.fixture
def ferries(study):
    add_debates(study)
    run_model(study)
    return study.path


@pytest.fixture
def shell(open_window, ferries, answered_in_process):
    shell = open_window(ferries, "review")
    wait_until_idle(shell)
    yield shell
    wait_until_idle(shell)
