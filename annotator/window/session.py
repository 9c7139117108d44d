"""An open study, as the pages see it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.window.jobs import Lane
from annotator.window.runner import OnDone, Runner
from annotator.window.worker import Request
from core.records.results import Errors
from core.study.file import Study

WATCH_MS = 700


class Session(QObject):
    changed = Signal()
    """A job, another window or a command has written to the study."""
    page_wanted = Signal(str)
    errors_wanted = Signal(Errors)

    def __init__(self, study: Study, runner: Runner) -> None:
        super().__init__(runner)
        self.study = study
        self.runner = runner
        self._lanes: dict[str, Lane] = {}
        self._announced = self._last_seen = study.outside_writes()
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._announce_once_quiet)
        self._watch.start()
        runner.ended.connect(self._announce)

    @property
    def is_busy(self) -> bool:
        return self.runner.is_busy or any(lane.is_busy for lane in self._lanes.values())

    def run(
        self,
        title: str,
        workflow: Callable[..., Any],
        *arguments: object,
        on_done: OnDone | None = None,
        **keywords: object,
    ) -> None:
        """Run `workflow(study, *arguments, **keywords, progress=…)` as a job that can be cancelled.

        The page on view is refreshed before `on_done` gets the result.
        """
        request = Request(workflow, self.study.path, arguments, keywords, with_progress=True)
        self.runner.start(title, request, on_done)

    def ask(
        self,
        workflow: Callable[..., Any],
        *arguments: object,
        on_done: OnDone,
        lane: str = "",
        **keywords: object,
    ) -> None:
        """Get `workflow(study, *arguments, **keywords)` from a lasting background process.

        A newer question to the same workflow replaces an older one. Each lane is a process,
        so slow questions can be kept out of the way of quick ones.
        """
        if lane not in self._lanes:
            self._lanes[lane] = Lane(self)
        request = Request(workflow, self.study.path, arguments, keywords)
        self._lanes[lane].ask(workflow, request, lambda it: self.runner.deliver(it, on_done))

    def guard(self) -> AbstractContextManager[None]:
        """Wrap a direct call of a workflow, so that its refusal reaches the user."""
        return self.runner.guard()

    def notify(self, text: str) -> None:
        self.runner.noted.emit(text)

    def close(self) -> None:
        self._watch.stop()
        self.runner.ended.disconnect(self._announce)
        self.runner.stop()
        for lane in self._lanes.values():
            lane.close()
        self.deleteLater()

    def _announce_once_quiet(self) -> None:
        before, self._last_seen = self._last_seen, self.study.outside_writes()
        if before == self._last_seen and not self.runner.is_busy:
            self._announce()

    def _announce(self) -> None:
        if (writes := self.study.outside_writes()) != self._announced:
            self._announced = writes
            self.changed.emit()
