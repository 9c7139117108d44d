import subprocess
import sys
from functools import partial

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileSystemModel, QWidget

from annotator.window.memory import settings
from annotator.window.widgets import dialogs
from core.base.files import is_open_study

VISIT = """
import sqlite3, sys
connection = sqlite3.connect(sys.argv[1])
connection.execute("SELECT * FROM documents").fetchall()
connection.close()
"""


def cancel_once_the_folder_is_listed(parent, folder):
    def cancel():
        dialog = QApplication.activeModalWidget()
        files = dialog and dialog.findChild(QFileSystemModel)
        if files and files.rowCount(files.index(str(folder))):
            timer.stop()
            dialog.reject()

    timer = QTimer(parent, interval=10, timeout=cancel)
    timer.start()


@pytest.mark.parametrize(
    "ask",
    [dialogs.files_to_open, dialogs.folder, partial(dialogs.file_to_save, name="gold")],
    ids=["open", "folder", "save"],
)
def test_a_study_stays_locked_when_a_file_dialog_lists_its_folder(ask, study, qtbot):
    """Otherwise the next process to close it deletes the log that the window still writes to."""
    folder, window = study.path.parent, QWidget()
    qtbot.addWidget(window)
    (folder / "packets").mkdir()
    settings().setValue("folder", str(folder))

    cancel_once_the_folder_is_listed(window, folder)
    assert not ask(window, "Choose")
    subprocess.run([sys.executable, "-c", VISIT, study.path], check=True)

    assert is_open_study(study.path)


def test_a_form_is_as_wide_as_its_widest_part(qtbot):
    part, widths = QWidget(), []
    part.setMinimumWidth(1040)

    def measure():
        widths.append(part.window().width())
        part.window().reject()

    QTimer.singleShot(0, measure)
    dialogs.form(None, "Wide", "OK", part)

    assert widths[0] > 1040
