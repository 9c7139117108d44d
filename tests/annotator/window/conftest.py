import gc
import multiprocessing
from pathlib import Path

import matplotlib
import pytest
from PySide6.QtCore import QCoreApplication, QEvent
from PySide6.QtGui import QFont, QFontDatabase

from annotator.window.shell import Shell
from annotator.window.widgets import dialogs


@pytest.fixture(scope="session", autouse=True)
def _one_font(qapp):
    """Sizes are tested in one font, which comes with matplotlib, whatever the computer's own."""
    for file in Path(matplotlib.get_data_path(), "fonts", "ttf").glob("DejaVuSans[.-]*"):
        QFontDatabase.addApplicationFont(str(file))
    qapp.setFont(QFont("DejaVu Sans", 9))


@pytest.fixture
def open_window(qtbot, monkeypatch):
    """Opens a real, active window on a file: `shell = open_window(path, "review")`."""
    shells = []

    def open_window(path=None, page=None):
        shell = Shell()
        shells.append(shell)
        if path is None:
            shell.show_start()
        else:
            shell.open(path, page)
        with qtbot.waitActive(shell):
            shell.show()
            shell.activateWindow()
        return shell

    yield open_window
    monkeypatch.setattr(dialogs, "confirm", lambda *_: True)
    for shell in shells:
        shell.close()
        shell.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    assert multiprocessing.active_children() == []


@pytest.fixture
def answer(monkeypatch):
    """Stands in for the user at a modal dialog: `answer("file_to_save", path)`."""

    def answer(dialog, reply):
        def respond(*_, act=bool, take=str, **__):
            if reply:
                act()
                take(reply)
            return reply

        monkeypatch.setattr(dialogs, dialog, respond)

    return answer
