"""A file that is opened from the desktop, where there is no terminal."""

import sys

import pytest
from PySide6.QtGui import QFileOpenEvent

from annotator.window import launch
from core.base.errors import Refusal


def test_a_refusal_goes_to_the_terminal_or_else_to_the_window(open_window, tmp_path, monkeypatch):
    shell, missing = open_window(), tmp_path / "gone.aisle"
    with pytest.raises(Refusal):
        launch.open_first(shell, missing)

    monkeypatch.setattr(sys, "stderr", None)  # as under pythonw
    launch.open_first(shell, missing)

    assert shell.banner.isVisible()
    assert "There is no study" in shell.banner.message.text()


def test_a_file_that_finder_sends_is_opened_unless_it_is_an_argument(open_window, qapp, study):
    shell = open_window()
    launch.open_what_finder_sends(shell)

    qapp.sendEvent(qapp, QFileOpenEvent(sys.orig_argv[0]))
    assert not shell.banner.isVisible()
    qapp.sendEvent(qapp, QFileOpenEvent(str(study.path)))
    assert shell.windowTitle() == "test.aisle – Aisle"
