"""Launching the window, and a label key, each against the least that Qt or SQLite would take."""

import compileall
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.harness import Measure, real_study, scratch, seconds

FRAME = 1 / 60
LAUNCHES = 15
TARGET = 3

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
from annotator.cli.main import main
import annotator.cli.open  # before Qt, as in a real launch: PySide slows every import after it
from PySide6.QtWidgets import QApplication
QApplication.exec = lambda: (QApplication.processEvents(), os._exit(0))
main()
"""


def run() -> list[Measure]:
    return [*_launches(), _label_key()]


def _launches() -> list[Measure]:
    """Qt's bytecode is cached in both. Ours is too once Aisle is installed, or has run before."""
    study, source = real_study(), scratch()
    for package in ("annotator", "core", "resources"):
        ignore = shutil.ignore_patterns("__pycache__")
        shutil.copytree(Path(__file__).parents[1] / package, source / package, ignore=ignore)

    uncached, _ = _launch(study, source)
    compileall.compile_dir(source, quiet=1)
    cached, ratio = _launch(study, source)
    return [
        Measure(
            "launch to the real study's first page, with bytecode cached as when installed",
            cached,
            f"at most {TARGET} times",
            ratio <= TARGET,
        ),
        Measure("the same launch, compiling each of our modules first", uncached),
    ]


def _launch(study: Path, source: Path) -> tuple[str, float]:
    """The figures in words, and their ratio. `python -c` imports from the folder that it is in."""

    def launching(*arguments: str) -> float:
        command = [sys.executable, "-B", "-c", *arguments]
        # With a pipe, this would also wait for the process that keeps the study's log to end.
        return seconds(
            lambda: subprocess.run(command, cwd=source, check=True, stderr=subprocess.DEVNULL)
        )

    opening = AISLE, "open", str(study)
    in_turn = [(launching(*opening), launching(EMPTY_WINDOW)) for _ in range(LAUNCHES)]
    ours, empty = map(median, zip(*in_turn, strict=True))
    ratio = ours / empty
    return f"{ours:.2f} s; an empty PySide6 window {empty:.2f} s; {ratio:.1f} times", ratio


def _label_key() -> Measure:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from annotator.window.launch import new_shell
    from core.status import status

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
    assert status(shell.view.session.study).judgments == len(times)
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
