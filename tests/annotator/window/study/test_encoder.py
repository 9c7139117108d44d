import pytest
from PySide6.QtWidgets import QComboBox

from annotator.window.messages import BackgroundStatus
from annotator.window.study import running
from annotator.window.widgets import dialogs
from core.corpus.store.documents import add_articles
from core.models.encoder import base
from core.models.runs import Task
from core.models.store.runs import count_predicted, current_run
from tests.annotator.window.user import click, press, wait_until_idle, words_on
from tests.core.models.conftest import made_up_articles


@pytest.fixture
def choose_encoder(study, open_window, monkeypatch):
    """Chooses it in the first dialog, and answers the second as given."""
    add_articles(study, made_up_articles(40))

    def choose(gets_it=True):
        def form(parent, title, verb, *parts):
            for part in parts:
                if isinstance(part, QComboBox):
                    part.setCurrentText("encoder")
            return gets_it or title == "Choose models"

        monkeypatch.setattr(dialogs, "form", form)
        shell = open_window(study.path, "study")
        click(shell, "Choose…")
        return shell

    return choose


def test_without_the_extra_the_window_says_how_to_get_it(choose_encoder, monkeypatch):
    monkeypatch.setattr(running, "has_extra", lambda: False)

    shell = choose_encoder()

    assert "make encoder" in words_on(shell)
    assert not shell.is_busy


def test_nothing_is_downloaded_unless_the_user_agrees(choose_encoder, monkeypatch):
    monkeypatch.setattr(running, "has_extra", lambda: True)

    assert not choose_encoder(gets_it=False).is_busy


@pytest.mark.slow
def test_it_is_fetched_run_paused_and_resumed(choose_encoder, study, fetched_encoder, qtbot):
    shell = choose_encoder()
    status = shell.findChild(BackgroundStatus)
    qtbot.waitUntil(status.isVisible, timeout=180_000)
    click(shell, "Pause")

    assert base.has_base()
    assert "encoder has predicted 200 of 240 sentences" in words_on(shell)
    assert not shell.is_busy

    press(shell, "Ctrl+Shift+P")
    wait_until_idle(shell)

    run = current_run(study, Task.SENTENCES)
    assert (run.model.name, run.is_partial, count_predicted(study, run)) == (
        "encoder",
        False,
        240,
    )
    assert not status.isVisible()
