"""Runs the window's long jobs one at a time, and says how things went."""

import logging
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from PySide6.QtCore import QObject, Signal

from annotator.window.job_messages import Crashed, Done, Outcome, Refused, Request, Step
from core.base.errors import Refusal
from core.base.files import home
from core.base.imports import on_first_use

with on_first_use():
    from annotator.window import jobs


logger = logging.getLogger(__name__)

OnDone = Callable[[Any], object]


def log_path() -> str:
    return str(home() / "aisle.log")


@dataclass(frozen=True)
class _Job:
    title: str
    request: Request
    on_done: OnDone | None = field(compare=False)


class Runner(QObject):
    wanted = Signal()
    """The user has asked for a job or a page, and so has moved on from any refusal."""
    started = Signal(str)
    stepped = Signal(Step)
    ended = Signal()
    refused = Signal(str)
    noted = Signal(str)

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._process: jobs.BackgroundProcess | None = None
        self._running: _Job | None = None
        self._waiting: deque[_Job] = deque()

    @property
    def is_busy(self) -> bool:
        return self._running is not None

    @property
    def title(self) -> str:
        return self._running.title if self._running else ""

    @property
    def waiting(self) -> list[str]:
        """The titles of the jobs that are yet to start."""
        return [job.title for job in self._waiting]

    def start(self, title: str, request: Request, on_done: OnDone | None = None) -> None:
        """Start a job, or queue it behind the running one.

        It is queued rather than refused, since the user may have answered questions for it.
        A job that is already running or queued is ignored, so a second click does no harm.
        """
        job = _Job(title, request, on_done)
        self.wanted.emit()
        if job == self._running:
            self.noted.emit(f"“{title}” is still running.")
        elif self._running:
            if job not in self._waiting:
                self._waiting.append(job)
            self.noted.emit(f"“{title}” will start when “{self.title}” has ended.")
        else:
            self._begin(job)

    def cancel(self) -> None:
        """Cancel the running job. The next one then starts."""
        if self._process:
            self._process.cancel()

    def stop(self) -> None:
        """End the running job at once, and forget those that wait."""
        self._waiting.clear()
        self._end()

    def _begin(self, job: _Job) -> None:
        def finish(outcome: Outcome) -> None:
            self._end()
            self.deliver(outcome, job.on_done)
            if self._waiting and not self._running:
                self._begin(self._waiting.popleft())

        self._running = job
        self._process = jobs.BackgroundProcess(self)  # a process for each job gives the memory back
        self._process.stepped.connect(self.stepped)
        self._process.start(job.request, finish)
        self.started.emit(job.title)

    def _end(self) -> None:
        if self._process:
            self._process.close()
            self._process = self._running = None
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
            self.refused.emit(refusal.message)
