"""The view that is listed, and the way back from a detour through one document."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtCore import QObject, Signal

from core.records.models import Task
from core.review.filters import MAIN_MODEL, SentenceFilter, Show
from core.workflows.review.models import PredictionStatus


class CurrentView(QObject):
    changed = Signal(SentenceFilter, object)
    """Emitted with the view, and with the id of the sentence to select, if any."""
    searched = Signal(str)

    def __init__(self, status: PredictionStatus, selected: Callable[[], int | None]) -> None:
        super().__init__()
        self.status = status
        self.view = SentenceFilter(Show.ERRORS if status.has_gold else Show.ALL)
        self._selected = selected
        self._before_detour: tuple[SentenceFilter, int | None] = self.view, None

    def show(self, view: SentenceFilter, wanted: int | None = None) -> None:
        """List a view.

        A removed model is replaced by the main one, and a removed second one dropped.
        """
        model = self.status.nearest(view.model)
        second = view.second and self.status.nearest(view.second)
        if second not in self.status.comparable_with(model):
            second = None
        show = Show.ERRORS if view.show.needs_second and not second else view.show
        if view.is_detour and not self.view.is_detour:
            self._before_detour = self.view, self._selected()
        before, self.view = self.view, replace(view, show=show, model=model, second=second)
        self.changed.emit(self.view, wanted)
        if view.search != before.search:
            self.searched.emit(view.search)

    def ask(self, show: Show) -> None:
        self.show(self.view.showing(show))

    def take_detour(self, view: SentenceFilter, wanted: int | None = None) -> None:
        self.show(replace(view, model=self.view.model.for_browsing()), wanted)

    def go_back(self) -> None:
        self.show(*self._before_detour)

    def follow_speech(self, document_id: int) -> None:
        """A list that follows a speech moves on to this one. Any other stays as it is."""
        if self.view.near_speech not in (None, document_id):
            self.show(replace(self.view, near_speech=document_id))
        elif self.view.document not in (None, document_id):
            self.show(replace(self.view, document=document_id))

    def follow_retrained(self, name: str) -> None:
        """The retrained model has become the main one. The search and the filters stay."""
        if self.view.model.task is Task.SENTENCES and name == self.status.model:
            self.show(replace(self.view, model=MAIN_MODEL))

    def take_status(self, status: PredictionStatus) -> bool:
        """Return whether the codebook has changed, which ends any filter by label."""
        is_new, self.status = status.codebook != self.status.codebook, status
        if is_new:
            self.view = replace(self.view, cell=None, predicted=None, previous=None)
        return is_new
