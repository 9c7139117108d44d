"""The longest that the window is deaf while a user works through the real debates and sentences."""

import os
import random
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import cycle

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from annotator.window.launch import new_shell
from annotator.window.review.page import ReviewPage
from annotator.window.review.sentences.feed import STEP
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.shell import Shell
from benchmarks.harness import Measure, real_study, scratch
from core.coding.codebook.labels import Meaning
from core.corpus.slices import Slice
from core.models.review.browsing import choices
from core.models.review.view import Order, View

LONGEST_STALL = 0.1
EXPLORING = (
    "Ctrl+J",
    "Ctrl+Left",
    "Ctrl+Shift+J",
    "F8",
    "Shift+F8",
    "Shift+F8",
    "F8",
    "F7",
    "F6",
    "F5",
    "Ctrl+Z",
    "Ctrl+Shift+A",
    "Esc",
)
Action = Callable[[], object]


@dataclass
class Clock:
    """Times each action with its repaint, and each turn of the event loop, in CPU time."""

    shell: Shell
    turns: list[float] = field(default_factory=list)

    def turn(self, action: Action = lambda: None) -> None:
        start = time.thread_time()
        action()
        QApplication.processEvents()
        self.turns.append(time.thread_time() - start)
        time.sleep(0.002)

    def wait_while(self, condition: Callable[[], bool]) -> None:
        while condition():
            self.turn()

    def measure(self, job: str) -> Measure:
        self.wait_while(lambda: self.shell.is_busy)
        longest = max(self.turns)
        result = f"longest stall {longest * 1000:.0f} ms in {len(self.turns):,} turns"
        self.turns.clear()
        return Measure(job, result, "none over 100 ms", longest <= LONGEST_STALL)


class User:
    def __init__(self, clock: Clock) -> None:
        self._clock = clock
        self._page = clock.shell.findChild(ReviewPage)
        self._random = random.Random(0)
        self.table = self._page.findChild(SentenceTable)
        found = choices(self._page.session.study)
        self.views = [
            View(order=Order.SUREST),
            View(order=Order.LEAST_SURE, predicted=Meaning.NEGATIVE),
            View(confidence=(0.5, 0.6)),
            View(slice=Slice("the")),
            View(slice=Slice("gun control"), order=Order.SUREST),
            *(View(slice=Slice().where("source", [source])) for source in found.sources[:2]),
            *(View(topic=topic) for topic in found.topics[:2]),
            View(),
        ]

    def press(self, key: Qt.Key) -> None:
        self._clock.turn(partial(QTest.keyClick, self._clock.shell.windowHandle(), key))

    def scroll(self, steps: int) -> None:
        bar = self.table.verticalScrollBar()
        for _ in range(steps):
            self._clock.turn(partial(bar.setValue, self._random.randint(0, bar.maximum())))
            self.press(Qt.Key.Key_PageDown)

    def filter(self, view: View) -> None:
        model = self.table.sentences
        self._clock.turn(partial(self._page.sentences.current.show, view))
        self._clock.wait_while(lambda: model.listing.view != view)
        self._clock.wait_while(lambda: not model.listing.is_whole and model.rowCount() <= STEP)
        self.scroll(3)

    def correct(self, count: int) -> None:
        for _ in range(count):
            self.press(self._random.choice([Qt.Key.Key_1, Qt.Key.Key_2, Qt.Key.Key_3]))

    def explore(self, debates: int) -> None:
        """Open the largest debates, and look at a few speakers of each in every way."""
        view, clock = self._page.debates.view, self._clock
        assert view
        entries = sorted(view.view_model.editor.debates, key=lambda it: -it.speakers)
        for entry in entries[:debates]:
            clock.turn(partial(view.view_model.go_to, entry.key))
            for key in EXPLORING:
                clock.wait_while(lambda: clock.shell.is_busy)
                chord = QKeySequence(key)[0]  # type: ignore[index]
                window = clock.shell.windowHandle()
                clock.turn(partial(QTest.keyClick, window, chord.key(), chord.keyboardModifiers()))

    def retrain(self) -> None:
        window, runner = self._clock.shell.windowHandle(), self._clock.shell.runner
        control = Qt.KeyboardModifier.ControlModifier
        self._clock.turn(partial(QTest.keyClick, window, Qt.Key.Key_R, control))
        assert runner.is_busy
        for view in cycle(self.views):
            self.filter(view)
            self.correct(2)
            if not runner.is_busy:
                return


def run() -> list[Measure]:
    os.environ["AISLE_HOME"] = str(scratch())
    shell = new_shell("-platform", "offscreen")
    try:
        shell.open(real_study(), "review")
        shell.show()
        shell.activateWindow()
        QTest.qWaitForWindowActive(shell)
        return list(_measures(Clock(shell)))
    finally:
        shell.runner.stop()
        shell.close()


def _measures(clock: Clock) -> Iterator[Measure]:
    user = User(clock)
    clock.wait_while(lambda: clock.shell.is_busy)
    clock.turns.clear()
    user.explore(3)
    yield clock.measure("exploring the three largest debates")
    user.table.setFocus()
    user.filter(View())
    clock.turns.clear()

    user.scroll(150)
    yield clock.measure(f"scrolling over {user.table.sentences.rowCount():,} sentences")
    for view in user.views:
        user.filter(view)
    yield clock.measure(f"filtering them in {len(user.views)} ways")
    user.correct(50)
    yield clock.measure("correcting 50 of them")
    user.retrain()
    yield clock.measure("all three during a retrain")
