"""Keeps the table supplied from background processes, so that no query can stall the window."""

from functools import partial

from PySide6.QtCore import QObject, Signal

from annotator.window.review.sentences.table import SentenceTable
from annotator.window.session import Session
from core.records.views import View
from core.workflows.review.listing import Listing, list_sentences

FIRST = 500
"""Enough to read while the rest is found."""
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
        self._table.show_listing(listing, wanted)
        self._is_waiting = False
        self._ask_for_more()
        self.arrived.emit(listing)

    def _ask_for_more(self) -> None:
        listing = self._table.sentences.listing
        if listing and not listing.is_whole and not self._is_waiting:
            self._is_waiting = True
            receive = partial(self._receive_more, self._request)
            most = len(listing.ids) + STEP
            self._session.ask(list_sentences, listing.view, most, on_done=receive, lane="slow")

    def _receive_more(self, request: int, listing: Listing) -> None:
        if request != self._request:
            return
        if not self._table.sentences.extend(listing):
            self._table.show_listing(listing, self._table.current())
        self._is_waiting = False
        self.arrived.emit(listing)
