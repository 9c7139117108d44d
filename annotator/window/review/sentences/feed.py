"""Keeps the table supplied from background processes, so that no query can stall the window."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal

from annotator.window.review.sentences.table import SentenceTable
from annotator.window.session import Session
from core.review.filters import SentenceFilter, Show
from core.workflows.review.listing import Listing, list_sentences

FIRST = 500
"""How many rows are found first, so that the user can read while the rest are found."""
STEP = 250_000


class Feed(QObject):
    arrived = Signal(Listing)

    def __init__(self, session: Session, table: SentenceTable) -> None:
        super().__init__(table)
        self._session = session
        self._table = table
        self._request = 0
        self._is_waiting = False
        table.sentences.wants_more.connect(self._ask_for_more)

    def load(self, view: SentenceFilter, wanted: int | None = None) -> None:
        """List the view and select the wanted sentence, or else stay on the selected one."""
        self._request += 1
        self._is_waiting = True
        most = FIRST + max(self._table.position, 0) if self._is_shown(view) else FIRST
        receive = partial(self._receive_first, self._request, wanted)
        self._session.ask(list_sentences, view, most, on_done=receive)

    def _is_shown(self, view: SentenceFilter) -> bool:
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
