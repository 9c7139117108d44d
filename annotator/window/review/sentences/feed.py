"""The view that is listed, and keeping the table supplied from background processes."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from annotator.window.review.sentences.table import SentenceTable
from annotator.window.session import Session
from core.models.review.browsing import Listing, PredictionStatus, list_sentences
from core.models.review.view import Show, View
from core.models.runs import MAIN_MODEL, Task

FIRST = 500
"""How many rows are found first, so that the user can read while the rest are found."""
STEP = 250_000


class CurrentView(QObject):
    changed = Signal(View, object)
    """Emitted with the view, and with the id of the sentence to select, if any."""
    searched = Signal(str)

    def __init__(self, status: PredictionStatus, selected: Callable[[], int | None]) -> None:
        super().__init__()
        self.status = status
        self.view = View(Show.ERRORS if status.has_gold else Show.ALL)
        self._selected = selected
        self._before_detour: tuple[View, int | None] = self.view, None

    def show(self, view: View, wanted: int | None = None) -> None:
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
        if view.slice.query != before.slice.query:
            self.searched.emit(view.slice.query)

    def ask(self, show: Show) -> None:
        self.show(self.view.showing(show))

    def take_detour(self, view: View, wanted: int | None = None) -> None:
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
        is_new, self.status = status.question != self.status.question, status
        if is_new:
            self.view = replace(self.view, cell=None, predicted=None, previous=None)
        return is_new


class Feed(QObject):
    arrived = Signal(Listing)

    def __init__(self, session: Session, table: SentenceTable) -> None:
        super().__init__(table)
        self._session = session
        self._table = table
        self._request = 0
        self._is_waiting = False
        table.sentences.wants_more.connect(self._ask_for_more)

    def load(self, view: View, wanted: int | None = None) -> None:
        """List the view and select the wanted sentence, or else stay on the selected one."""
        self._request += 1
        self._is_waiting = True
        most = FIRST + max(self._table.position, 0) if self._is_shown(view) else FIRST
        receive = partial(self._receive_first, self._request, wanted)
        self._session.ask(list_sentences, view, most, on_done=receive)

    def _is_shown(self, view: View) -> bool:
        listing = self._table.sentences.listing
        return listing is not None and listing.view == view

    def _receive_first(self, request: int, wanted: int | None, listing: Listing) -> None:
        if request != self._request:
            return
        if wanted is None and self._is_shown(listing.view):
            wanted = self._table.current()
            if listing.view.show is Show.TEACH:
                listing, wanted = self._from_the_top(listing)
        self._table.show_listing(listing, wanted)
        self._is_waiting = False
        self._ask_for_more()
        self.arrived.emit(listing)

    def _from_the_top(self, listing: Listing) -> tuple[Listing, int | None]:
        """Teach's list in its new order, led by the sentence that the user is reading."""
        ids, reading = list(listing.ids), self._table.sentence
        if reading and reading.remarks.correction is None:
            ids = [reading.id, *(id for id in ids if id != reading.id)]
        return replace(listing, ids=ids), ids[0] if ids else None

    def _ask_for_more(self) -> None:
        listing = self._table.sentences.listing
        if listing and not listing.is_whole and not self._is_waiting:
            self._is_waiting = True
            receive = partial(self._receive_more, self._request)
            most = len(listing.ids) + STEP
            self._session.ask(list_sentences, listing.view, most, on_done=receive, worker="slow")

    def _receive_more(self, request: int, listing: Listing) -> None:
        if request != self._request:
            return
        if not self._table.sentences.extend(listing):
            self._table.show_listing(listing, self._table.current())
        self._is_waiting = False
        self.arrived.emit(listing)
