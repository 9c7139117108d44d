import pytest
from PySide6.QtWidgets import QComboBox, QRadioButton

from annotator.window.messages import BackgroundStatus
from annotator.window.widgets import dialogs
from core.corpus.store.documents import add_articles
from core.models.encoder.base import ENCODER, MULTILINGUAL
from core.models.runs import Task
from core.models.store.corrections import add_correction
from core.models.store.runs import count_predicted, current_run
from tests.annotator.window.user import choose_from_menu, click, press, wait_until_idle, words_on
from tests.core.models.conftest import made_up_articles
from tests.core.models.encoder.stand_in import dutch_study, tiny_model, topic_of


@pytest.fixture
def dutch(study, open_window, tmp_path):
    for id, text in list(dutch_study(study, tmp_path).items())[:10]:
        add_correction(study, id, topic_of(text))
    return open_window(study.path, "study")


@pytest.fixture
def pick(monkeypatch):
    """Picks the options that begin so, and cancels where there is none. Returns the titles."""

    def pick(*starts):
        titles = []

        def form(parent, title, verb, *parts):
            titles.append(title)
            for part in parts:
                if isinstance(part, QRadioButton) and part.text().startswith(starts):
                    part.click()
                    return True
                if isinstance(part, QComboBox) and (at := part.findData(starts[0])) >= 0:
                    part.setCurrentIndex(at)
                    return True
            return False

        monkeypatch.setattr(dialogs, "form", form)
        return titles

    return pick


def main_model(study):
    return current_run(study, Task.SENTENCES).model.name


def test_a_download_is_proposed_until_it_is_answered(dutch, study, pick):
    asked = pick()
    choose_from_menu(dutch, "Run the Models")
    assert (asked, dutch.is_busy) == (["Get a better model"], False)

    asked = pick("Go on")
    choose_from_menu(dutch, "Run the Models")
    choose_from_menu(dutch, "Run the Models")
    wait_until_idle(dutch)

    assert (len(asked), main_model(study), MULTILINGUAL.folder.exists()) == (1, "words", False)


def test_if_getting_it_fails_the_usual_model_runs(dutch, study, pick, answer, tmp_path):
    pick("Copy")
    answer("folder", tmp_path)

    choose_from_menu(dutch, "Run the Models")
    wait_until_idle(dutch)

    assert "it lacks config.json" in words_on(dutch)
    assert main_model(study) == "words"


def test_one_that_is_here_runs_unasked(dutch, study, pick):
    tiny_model(MULTILINGUAL, ["rente", "werk"])
    asked = pick()

    choose_from_menu(dutch, "Run the Models")
    wait_until_idle(dutch)

    assert (asked, main_model(study)) == ([], "multilingual")


def test_choosing_it_downloads_nothing_unless_the_user_agrees(dutch, pick):
    asked = pick("multilingual")

    choose_from_menu(dutch, "Choose Models and Run…")

    assert (asked, dutch.is_busy) == (["Choose models", "Get multilingual"], False)


@pytest.mark.slow
def test_it_is_fetched_run_paused_and_resumed(study, open_window, pick, fetched_encoders, qtbot):
    add_articles(study, made_up_articles(40))
    shell = open_window(study.path, "study")
    pick("encoder", "&Download")
    choose_from_menu(shell, "Choose Models and Run…")
    status = shell.findChild(BackgroundStatus)
    qtbot.waitUntil(status.isVisible, timeout=180_000)
    click(shell, "Pause")

    assert ENCODER.is_fetched
    assert "encoder has predicted 200 of 240 sentences" in words_on(shell)
    assert not shell.is_busy

    press(shell, "Ctrl+Shift+P")
    wait_until_idle(shell)

    run = current_run(study, Task.SENTENCES)
    assert (run.model.name, run.is_partial, count_predicted(study, run)) == ("encoder", False, 240)
    assert not status.isVisible()
