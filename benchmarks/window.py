"""Launching the window, and a label key, each against the least that Qt or SQLite would take."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from statistics import median

from benchmarks.harness import Measure, real_study, scratch, seconds

FRAME = 1 / 60
LAUNCHES = 15

# Both processes leave at the first turn of the event loop, when input would be taken.
EMPTY_WINDOW = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([])
window = QMainWindow()
window.resize(1280, 720)
window.show()
application.processEvents()
os._exit(0)
"""
AISLE = """
import os
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda: (QApplication.processEvents(), os._exit(0))
from annotator.cli.main import main
main()
"""


def run() -> list[Measure]:
    return [_launch(), _label_key()]


def _launch() -> Measure:
    def launching(*arguments: object) -> float:
        command = [sys.executable, "-c", *map(str, arguments)]
        return seconds(lambda: subprocess.run(command, check=True, capture_output=True))

    study = real_study()
    in_turn = [(launching(AISLE, "open", study), launching(EMPTY_WINDOW)) for _ in range(LAUNCHES)]
    ours, empty = map(median, zip(*in_turn, strict=True))
    return Measure(
        "launch to the real study's first page",
        f"{ours:.2f} s; an empty PySide6 window {empty:.2f} s; {ours / empty:.1f} times",
        "at most 4 times",
        ours <= 4 * empty,
    )


def _label_key() -> Measure:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from annotator.window.launch import new_shell
    from core.workflows.status import status

    shell = new_shell()
    shell.open(real_study(), "label")
    shell.show()
    QTest.qWaitForWindowActive(shell)

    def press(key: Qt.Key) -> float:
        start = time.perf_counter()
        QTest.keyClick(shell.windowHandle(), key)
        QApplication.processEvents()
        return time.perf_counter() - start

    press(Qt.Key.Key_Return)  # the first block
    press(Qt.Key.Key_Return)  # past the guidelines
    times = [press(Qt.Key.Key_3) for _ in range(45)]
    assert status(shell.view.session.study).contents.judgments == len(times)
    shell.close()

    ours, bare = median(times), _bare_commit()
    return Measure(
        "a label key to the next sentence, committed and painted",
        f"{ours * 1000:.1f} ms; a bare SQLite commit {bare * 1000:.1f} ms",
        "at most one frame more",
        ours - bare <= FRAME,
    )


def _bare_commit() -> float:
    with closing(sqlite3.connect(scratch() / "bare.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE labels (label)")
        return seconds(lambda: database.execute("INSERT INTO labels VALUES ('fact')"), 45)
