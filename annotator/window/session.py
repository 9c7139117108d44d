"""An open study, as the pages see it."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from copy import copy
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from annotator.window.background import BackgroundRun
from annotator.window.job_messages import Request
from annotator.window.runner import OnDone, Runner
from annotator.window.steps import Steps
from core.base.imports import on_first_use
from core.coding.rounds.protocol import Protocol
from core.corpus.documents import Sentence
from core.corpus.slices import Slice
from core.models.runs import ErrorsLink, Task
from core.status import has_many_judgments
from core.study.file import Study

with on_first_use():
    from annotator.window import jobs


T = TypeVar("T")
WATCH_MS = 700
COUNTING = "counting"
"""The worker that the user waits for, and that so takes nothing that lasts seconds."""


class _Signals(QObject):
    changed = Signal()
    page_wanted = Signal(str)
    question_wanted = Signal(int)
    errors_wanted = Signal(ErrorsLink)
    round_wanted = Signal(Protocol)
    findings_wanted = Signal(Slice)
    sentence_wanted = Signal(Sentence)
    debates_wanted = Signal()
    settling_wanted = Signal()
    model_added = Signal()


@dataclass
class OnResults:
    """What Results has on view, which stays when another question is chosen."""

    tab: int = 0
    slice: Slice = field(default_factory=Slice)
    by: str | None = None
    """None until the user has chosen a grouping."""
    versus: tuple[str, ...] = ()


class Session:
    def __init__(self, study: Study, runner: Runner) -> None:
        self._signals = signals = _Signals(runner)
        self.changed = signals.changed
        """A job, another window or a command has written to the study."""
        self.page_wanted, self.question_wanted = signals.page_wanted, signals.question_wanted
        self.errors_wanted, self.round_wanted = signals.errors_wanted, signals.round_wanted
        self.findings_wanted = signals.findings_wanted
        self.settling_wanted = signals.settling_wanted
        self.sentence_wanted, self.debates_wanted = signals.sentence_wanted, signals.debates_wanted
        self.model_added = signals.model_added
        self.study = study
        self.runner = runner
        self._by_question: dict[int, Session] = {}
        self.task_to_show: dict[int, Task] = {}
        """By question, the task that Results turns to once a model has been added for it."""
        self.on_results = OnResults()
        self._workers: dict[str, jobs.Worker] = {}
        self._announced = self._last_seen = study.outside_writes()
        self._watch = QTimer(signals, interval=WATCH_MS)
        self._watch.timeout.connect(self._announce_once_quiet)
        self._watch.start()
        self.steps = Steps(runner, signals)
        self.background = BackgroundRun(study, runner, signals)
        self.background.worth_showing.connect(self._announce)
        self.changed.connect(self.background.notice_changes)
        runner.ended.connect(self._announce)

    @property
    def is_busy(self) -> bool:
        workers = any(worker.is_busy for worker in self._workers.values())
        return self.runner.is_busy or self.background.is_busy or self.steps.is_busy or workers

    def about(self, question_id: int) -> "Session":
        """The same session, for pages whose study and jobs are about one of its questions."""
        if question_id not in self._by_question:
            session = self._by_question[question_id] = copy(self)
            session.study = self.study.about(question_id)
        return self._by_question[question_id]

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
        request = replace(self._request(workflow, arguments, keywords), with_progress=True)
        self.runner.start(title, request, on_done)

    def ask(
        self,
        workflow: Callable[..., Any],
        *arguments: object,
        on_done: OnDone,
        worker: str = "",
        in_study: bool = True,
        **keywords: object,
    ) -> None:
        """Get `workflow(study, *arguments, **keywords)` from a lasting background process.

        A newer request to the same workflow replaces an older one. Each worker is a process,
        so slow requests can be kept out of the way of quick ones. Unless it works `in_study`, a
        workflow is not given the study.
        """
        request = self._request(workflow, arguments, keywords)
        request = request if in_study else replace(request, study=None)
        self._worker(worker).ask(
            (workflow, request.question_id), request, lambda it: self.runner.deliver(it, on_done)
        )

    def count(self, workflow: Callable[..., Any], *arguments: object, on_done: OnDone) -> None:
        """Like `ask`, for a workflow that is slow only with many judgments, and else is at once."""
        if has_many_judgments(self.study):
            self.ask(workflow, *arguments, on_done=on_done, worker=COUNTING)
        else:
            on_done(workflow(self.study, *arguments))

    def call(self, workflow: Callable[..., T], *arguments: object, is_slow: bool = False) -> T:
        """Like `count`, for a dialog that can't go on without the result or the refusal."""
        if not (is_slow or has_many_judgments(self.study)):
            return workflow(self.study, *arguments)
        result: T = self._worker(COUNTING).wait_for(self._request(workflow, arguments, {}))
        return result

    def dismiss(self, worker: str) -> None:
        """End a worker's process. Whatever it was asked goes unanswered."""
        if ended := self._workers.pop(worker, None):
            ended.close()
            ended.deleteLater()

    def guard(self) -> AbstractContextManager[None]:
        """Wrap a direct call of a workflow, so that its refusal reaches the user."""
        return self.runner.guard()

    def notify(self, text: str) -> None:
        self.runner.noted.emit(text)

    def close(self) -> None:
        self._watch.stop()
        self.steps.close()
        self.runner.ended.disconnect(self._announce)
        for each in self._workers.values():
            each.kill()  # so that they end side by side
        self.background.close()
        self.runner.stop()
        for worker in list(self._workers):
            self.dismiss(worker)
        self._signals.deleteLater()

    def _worker(self, name: str) -> "jobs.Worker":
        if name not in self._workers:
            self._workers[name] = jobs.Worker(self._signals)
        return self._workers[name]

    def _request(
        self,
        workflow: Callable[..., Any],
        arguments: tuple[object, ...],
        keywords: dict[str, object],
    ) -> Request:
        study = self.study
        return Request(workflow, study.path, arguments, keywords, question_id=study.question_id)

    def _announce_once_quiet(self) -> None:
        before, self._last_seen = self._last_seen, self.study.outside_writes()
        if before == self._last_seen and not (self.runner.is_busy or self.background.is_busy):
            self._announce()

    def _announce(self) -> None:
        if (writes := self.study.outside_writes()) != self._announced:
            self._announced = writes
            self.changed.emit()
