"""Runs the window's one long job, and says how things went."""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import QObject, Signal

from annotator.window.jobs import Background
from annotator.window.worker import Crashed, Done, Outcome, Refused, Request, Step
from core.home import home
from core.records.errors import Refusal

logger = logging.getLogger(__name__)

OnDone = Callable[[Any], object]


def log_path() -> str:
    return str(home() / "aisle.log")


class Runner(QObject):
    started = Signal(str)
    stepped = Signal(Step)
    ended = Signal()
    refused = Signal(str)
    noted = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._job: Background | None = None
        self.title = ""

    @property
    def is_busy(self) -> bool:
        return self._job is not None

    def start(self, title: str, request: Request, on_done: OnDone | None = None) -> None:
        if self._job:
            self.refused.emit(f"“{self.title}” is still running. Wait for it, or cancel it.")
            return

        def finish(outcome: Outcome) -> None:
            self.stop()
            self.deliver(outcome, on_done)

        self.title = title
        self._job = Background(self)  # a process for each job gives the memory back
        self._job.stepped.connect(self.stepped)
        self._job.start(request, finish)
        self.started.emit(title)

    def cancel(self) -> None:
        if self._job:
            self._job.cancel()

    def stop(self) -> None:
        if self._job:
            self._job.close()
            self._job = None
            self.ended.emit()

    def deliver(self, outcome: Outcome, on_done: OnDone | None) -> None:
        match outcome:
            case Done(result):
                if on_done:
                    on_done(result)
            case Refused(message):
                self.refused.emit(message)
            case Crashed(traceback):
                self.report_bug(traceback)
            case _:
                self.noted.emit("Cancelled.")

    def report_bug(self, traceback: str) -> None:
        logger.error("%s", traceback)
        self.refused.emit(
            f"Aisle has met a fault of its own. Your work is saved. The details are in {log_path()}"
        )

    @contextmanager
    def guard(self) -> Iterator[None]:
        """Show a refusal to the user, and skip the rest of the block."""
        try:
            yield
        except Refusal as refusal:
            self.refused.emit(str(refusal))
