"""The top of the pane: the mode and the search, and under them what is listed, against what."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QSignalBlocker, QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QTabBar, QWidget

from annotator.window.review.lookup import Lookup
from annotator.window.review.sentences import wording
from annotator.window.review.sentences.feed import CurrentView
from annotator.window.review.sentences.filters import ValueBox
from annotator.window.session import Session
from annotator.window.widgets.basics import button, column, label, row, tooltip, wide
from core.base.errors import Refusal
from core.coding.standards.gold import STANDARD_NAMES, definition
from core.corpus.searching import typed_slice
from core.models.review.browsing import Listing
from core.models.review.closeness import closest_news
from core.models.review.view import Show, Spoken
from core.text.queries import SYNTAX

TYPING_PAUSE_MS = 250
_ABOUT_MODES = {
    "": "Read and correct what the model says of any text.",
    "Errors": "Where the model differs from a gold standard, the most confident first.",
    "Teach": "Label what nobody has labelled, and retrain the model.",
}


class ViewControls(QWidget):
    left = Signal()
    """The user has finished typing or choosing."""

    def __init__(
        self, session: Session, current: CurrentView, menu: QWidget, switches: QWidget
    ) -> None:
        super().__init__()
        self._current = current
        self._query = ""
        self.modes: list[Callable[[], None]] = [
            current.browse,
            partial(current.ask, Show.ERRORS),
            partial(current.ask, Show.TEACH),
        ]
        self._tabs = QTabBar(expanding=False, usesScrollButtons=False)
        self._tabs.setAccessibleName("Mode")
        for name, about in _ABOUT_MODES.items():
            self._tabs.setTabToolTip(self._tabs.addTab(name), about)
        self._tabs.currentChanged.connect(lambda at: self.modes[at]())
        self._tabs.tabBarClicked.connect(lambda: QTimer.singleShot(0, self, self.left.emit))
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._apply_search)
        self._search = QLineEdit(clearButtonEnabled=True)
        self._search.setAccessibleName("Search")
        self._search.setToolTip(tooltip(SYNTAX))
        self._search.textEdited.connect(lambda: self._pause.start())
        self._search.returnPressed.connect(self._apply_search)
        self._search.returnPressed.connect(self.left)
        self._show, self._standard = ValueBox("Show", 20), ValueBox("Standard", 11)
        self._show.chosen.connect(self._apply_show)
        self._standard.chosen.connect(lambda it: current.show(replace(current.view, standard=it)))
        self._close_news = Lookup(session, closest_news, self.show_debate, "slow")
        tip = "The articles that are on this debate's subject (Ctrl+Shift+N)"
        self.news = button("News on this", self.list_news, "link", tip)
        self._how = label(role="muted", wrap=True)
        self._fault = label("", "warning", wrap=True)
        self._fault.hide()
        first = row(self._tabs, wide(self._search), menu, spacing=6)
        second = row(self._show, self._standard, self.news, wide(self._how), switches, spacing=6)
        self.setLayout(column(first, self._fault, second, spacing=4))

    def show_view(self) -> None:
        view, status = self._current.view, self._current.status
        if view.slice.query not in (self._query, self._search.text().strip()):
            self._search.setText(view.slice.query)
            self._show_fault("")
        self._query = view.slice.query
        self._how.setText(wording.how_to_teach(status.question) * (view.show is Show.TEACH))
        self._tabs.setTabText(0, f"{status.question.noun.title()}s")
        with QSignalBlocker(self._tabs):
            self._tabs.setCurrentIndex(1 if view.show.needs_gold else 2 * (view.show is Show.TEACH))
        self._standard.setVisible(view.show.needs_gold and not view.model.of_articles)
        self.show_debate()

    def show_debate(self) -> None:
        """Offer the mode's lists: for browsing, the debate's too, and any close news."""
        current, view = self._current, self._current.view
        options: dict[object, str] = {}
        if self._tabs.currentIndex() == 0 and current.speaker:
            options = {current.debate: "The whole debate", current.speaker: current.speaker.name}
        chosen: object = view.spoken or view.show
        if view.near or view.document is not None:
            chosen = None
            options[None] = "News on this debate" if view.near else "This document"
        options |= wording.show_names(view, current.status).items()
        self._show.show_values(options.items(), chosen)
        self._show.setVisible(view.show is not Show.TEACH)
        self._search.setPlaceholderText("Search both sides" if current.debate else "Search")
        since = current.status.sentences  # only an import changes what is close
        has_news = view.spoken and self._close_news.of(current.debate, since=since)
        self.news.setVisible(bool(has_news))

    def show_standard(self, listing: Listing) -> None:
        """Only a listing knows which standard suits the study."""
        names = {
            it: f"Standard {name}" if len(it) == 1 else name for it, name in STANDARD_NAMES.items()
        }
        self._standard.show_values(names.items(), listing.standard)
        self._standard.setToolTip(tooltip(definition(listing.standard, listing.question)))

    def list_news(self) -> None:
        self._current.list_news()
        self.left.emit()

    def start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def hideEvent(self, event: QHideEvent) -> None:
        self._apply_search()

    def _apply_search(self) -> None:
        self._pause.stop()
        try:
            query = typed_slice(self._search.text()).query
        except Refusal as refusal:
            self._show_fault(refusal.message)
            return
        self._show_fault("")
        if query != self._current.view.slice.query:
            self._current.show(self._current.view.searching(query))

    def _show_fault(self, message: str) -> None:
        self._fault.setText(message)
        self._fault.setVisible(bool(message))

    def _apply_show(self, chosen: Show | Spoken | None) -> None:
        if isinstance(chosen, Spoken):
            self._current.list_spoken(chosen)
        elif chosen:
            self._current.ask(chosen)
