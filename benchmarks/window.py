"""Launching and a label key, against the least that Qt or SQLite take, and a large table."""

import compileall
import shutil
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from statistics import median

from benchmarks.harness import ARTICLES, Measure, real_study, scratch, seconds
from core.studies import create_study

FRAME = 1 / 60
LAUNCHES = 15
TARGET = 2.5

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
FIRST_ROWS = """
import sys, time
from pathlib import Path
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QTableView
from annotator.window.launch import new_shell
shell = new_shell()
shell.open(Path(sys.argv[1]), "study")
shell.show()
QTest.qWait(300)
start = time.perf_counter()
from annotator.window.importing import table_dialog
kind = getattr(table_dialog, sys.argv[3])
table_dialog.offer(shell.view.session, shell, [Path(sys.argv[2])], kind)
while not shell.findChild(QDialog).findChild(QTableView).model().rowCount():
    QTest.qWait(5)
print(time.perf_counter() - start)
shell.close()
"""

DESIGN = """question,kind,asked_if,label
relevant,single,,yes
,,,no
tone,ordinal,relevant=yes,-1
,,,0
,,,1
""" + "".join(f"frames,multiple,relevant=yes,frame {number}\n" for number in range(15))


def run() -> list[Measure]:
    return [*_launches(), _label_key(), _question_key(), *_large_table()]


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
    job = "a label key to the next sentence, committed and painted"
    return _against_a_frame(job, median(_key_times(real_study(), ["3"] * 45, judgments=45)))


def _question_key() -> Measure:
    """The slowest of an article's keys: the last one also sets the next article."""
    from annotator.cli.main import aisle

    study, table = scratch() / "articles.aisle", scratch() / "design.csv"
    table.write_text(DESIGN)
    for arguments in (
        ["import", study, ARTICLES, "--unit=document"],
        ["codebook", study, "--set", table],
        ["blocks", study, "--topic=economy", "--documents=40", "--evaluator=Ann"],
    ):
        aisle(list(map(str, arguments)), standalone_mode=False)
    keys = ["1", "3", "2", "Return"]
    times = _key_times(study, keys * 30, judgments=3 * 30)
    slowest = max(median(times[place :: len(keys)]) for place in range(len(keys)))
    job = "a key to the next of three questions or the next whole article, committed and painted"
    return _against_a_frame(job, slowest)


def _key_times(study: Path, keys: list[str], judgments: int) -> list[float]:
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from annotator.window.launch import new_shell
    from core.coding.codebook.editing import about_each_question
    from core.coding.store.judgments import current_judgments

    shell = new_shell()
    shell.open(study, "label")
    shell.show()
    QTest.qWaitForWindowActive(shell)

    def press(key: str) -> float:
        start = time.perf_counter()
        QTest.keyClick(shell.windowHandle(), Qt.Key[f"Key_{key}"])
        QApplication.processEvents()
        return time.perf_counter() - start

    press("Return")  # the first block
    press("Return")  # past the guidelines
    times = list(map(press, keys))
    studies = about_each_question(shell.view.session.study)
    assert sum(len(current_judgments(each)) for each in studies) == judgments
    shell.close()
    return times


def _large_table() -> list[Measure]:
    """Each time in a new process, which has yet to load the dialog."""
    study, table = scratch() / "empty.aisle", scratch() / "large.csv"
    create_study(study)
    with table.open("w") as file:
        file.write("id,text,evaluator,label\n")
        for number in range(400_000):
            text = f"Sentence {number // 4} {'says something about taxes, ' * 8}and ends."
            file.write(f'{number // 4},"{text}",coder {number % 4},fact\n')
    job, measures = f"the first rows of a table of {table.stat().st_size / 1e6:.0f} MB, as", []
    for kind in ("Texts", "Judgments", "Predictions"):
        command = [sys.executable, "-c", FIRST_ROWS, str(study), str(table), kind]
        ours = median(float(subprocess.check_output(command)) for _ in range(3))
        measures.append(Measure(f"{job} {kind.lower()}", f"{ours:.2f} s", "under 1 s", ours < 1))
    return measures


def _against_a_frame(job: str, ours: float) -> Measure:
    bare = _bare_commit()
    figures = f"{ours * 1000:.1f} ms; a bare SQLite commit {bare * 1000:.1f} ms"
    return Measure(job, figures, "at most one frame more", ours - bare <= FRAME)


def _bare_commit() -> float:
    with closing(sqlite3.connect(scratch() / "bare.db", isolation_level=None)) as database:
        database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE labels (label)")
        return seconds(lambda: database.execute("INSERT INTO labels VALUES ('fact')"), 45)
