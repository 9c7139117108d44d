import pytest
from PySide6.QtCore import QTimer

from annotator.window.session import Session
from tests.annotator.window.user import wait_until_idle


@pytest.fixture
def review(open_window, monkeypatch):
    """Opens Review. Answers still come later, but without the cost of starting a process."""
    waiting = []

    def ask(session, workflow, *arguments, on_done, worker="", **keywords):
        shell = session.runner.parent()

        def answer():
            waiting.remove(session)
            if shell.isVisible():
                with session.guard():
                    on_done(workflow(session.study, *arguments, **keywords))

        waiting.append(session)
        QTimer.singleShot(0, session.runner, answer)

    def is_busy(session):
        return session in waiting or session.runner.is_busy or session.steps.is_busy

    def review(path):
        monkeypatch.setattr(Session, "ask", ask)
        monkeypatch.setattr(Session, "is_busy", property(is_busy))
        shell = open_window(path, "review")
        wait_until_idle(shell)
        return shell

    return review
