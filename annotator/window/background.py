"""A slow model's run, which goes on behind the pages until it covers every sentence."""

from collections.abc import Sequence

from PySide6.QtCore import QObject, Signal

from annotator.window.job_messages import Done, Outcome, Request
from annotator.window.runner import Runner
from core.base.imports import on_first_use
from core.models.listing import any_progress
from core.study.file import Study

with on_first_use():
    from annotator.window import jobs
    from core.models import predicting


MOST_PREFERRED = 200
_ROWS_ON_SCREEN = 30


class BackgroundRun(QObject):
    """Predicts the remaining sentences of a run, a batch at a time, in a background process.

    It takes the questions in turn, and waits while a job runs. A run that is unfinished when the
    study opens starts out paused.
    """

    moved = Signal()
    worth_showing = Signal()
    """Emitted when sentences on screen have been predicted, or the run has stopped."""

    def __init__(self, study: Study, runner: Runner, parent: QObject) -> None:
        super().__init__(parent)
        self._study = study
        self._runner = runner
        self._worker: jobs.Worker | None = None
        self._preferred: Sequence[int] = ()
        self.progress = any_progress(study)
        self.is_paused = self.progress is not None
        runner.ended.connect(self._go_on)

    @property
    def is_busy(self) -> bool:
        return self._worker is not None

    def prefer(self, ids: Sequence[int]) -> None:
        """Predict these sentences next: the ones on screen, and those after them."""
        self._preferred = list(ids[:MOST_PREFERRED])

    def pause_or_resume(self) -> None:
        if self.progress:
            self.is_paused = not self.is_paused
            self._go_on()

    def notice_changes(self) -> None:
        """Read the progress again after a write from outside.

        A new run is shown as paused, since the command that began it is probably continuing it.
        """
        if not self.is_busy and not self._runner.is_busy:
            before, self.progress = self.progress, any_progress(self._study)
            self.is_paused = self.progress is not None and (self.is_paused or before is None)
            self.moved.emit()

    def close(self) -> None:
        self._runner.ended.disconnect(self._go_on)
        self._stop()

    def _go_on(self) -> None:
        with self._runner.guard():
            self.progress = any_progress(self._study)
        if not self.progress or self.is_paused:
            self.is_paused = self.progress is not None
            if self.is_busy:
                self._stop()
                self.worth_showing.emit()
        elif not self._runner.is_busy:
            self._worker = self._worker or jobs.Worker(self)
            if not self._worker.is_busy:
                request = Request(
                    predicting.predict_more,
                    self._study.path,
                    (self._preferred,),
                    question_id=self.progress.question.id,
                )
                self._worker.ask(predicting.predict_more, request, self._take)
        self.moved.emit()

    def _take(self, outcome: Outcome) -> None:
        if not isinstance(outcome, Done):
            self.is_paused = True
            self._runner.deliver(outcome, None)
        elif set(outcome.result) & set(self._preferred[:_ROWS_ON_SCREEN]):
            self.worth_showing.emit()
        self._go_on()

    def _stop(self) -> None:
        """End the worker's process, which frees its memory."""
        if self._worker:
            self._worker.close()
            self._worker.deleteLater()
            self._worker = None
