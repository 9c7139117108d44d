"""An open study, as the pages see it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.window.background import BackgroundRun
from annotator.window.job_messages import Request
from annotator.window.runner import OnDone, Runner
from core.base.imports import on_first_use
from core.coding.rounds.protocol import Protocol
from core.models.runs import ErrorsLink, Task
from core.study.file import Study

with on_first_use():
    from annotator.window import jobs


WATCH_MS = 700


class Session(QObject):
    changed = Signal()
    """A job, another window or a command has written to the study."""
    page_wanted = Signal(str)
    errors_wanted = Signal(ErrorsLink)
    round_wanted = Signal(Protocol)
    model_added = Signal()

    def __init__(self, study: Study, runner: Runner) -> None:
        super().__init__(runner)
        self.study = study
        self.runner = runner
        self.task_to_show: Task | None = None
        """The task that Results turns to once a model has been added for it."""
        self._workers: dict[str, jobs.Worker] = {}
        self._announced = self._last_seen = study.outside_writes()
        self._watch = QTimer(self, interval=WATCH_MS)
        self._watch.timeout.connect(self._announce_once_quiet)
        self._watch.start()
        self.background = BackgroundRun(study, runner, self)
        self.background.worth_showing.connect(self._announce)
        self.changed.connect(self.background.notice_changes)
        runner.ended.connect(self._announce)

    @property
    def is_busy(self) -> bool:
        workers = any(worker.is_busy for worker in self._workers.values())
        return self.runner.is_busy or self.background.is_busy or workers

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
        worker: str = "",
        **keywords: object,
    ) -> None:
        """Get `workflow(study, *arguments, **keywords)` from a lasting background process.

        A newer question to the same workflow replaces an older one. Each worker is a process,
        so slow questions can be kept out of the way of quick ones.
        """
        if worker not in self._workers:
            self._workers[worker] = jobs.Worker(self)
        request = Request(workflow, self.study.path, arguments, keywords)
        self._workers[worker].ask(workflow, request, lambda it: self.runner.deliver(it, on_done))

    def guard(self) -> AbstractContextManager[None]:
        """Wrap a direct call of a workflow, so that its refusal reaches the user."""
        return self.runner.guard()

    def notify(self, text: str) -> None:
        self.runner.noted.emit(text)

    def close(self) -> None:
        self._watch.stop()
        self.runner.ended.disconnect(self._announce)
        self.background.close()
        self.runner.stop()
        for worker in self._workers.values():
            worker.close()
        self.deleteLater()

    def _announce_once_quiet(self) -> None:
        before, self._last_seen = self._last_seen, self.study.outside_writes()
        if before == self._last_seen and not (self.runner.is_busy or self.background.is_busy):
            self._announce()

    def _announce(self) -> None:
        if (writes := self.study.outside_writes()) != self._announced:
            self._announced = writes
            self.changed.emit()
