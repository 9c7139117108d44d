"""The list with the lines above it, or else why it is empty and the buttons that would fill it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.importing.choosing import import_files
from annotator.window.review.sentences import wording
from annotator.window.review.sentences.emptiness import Remedy, emptiness
from annotator.window.review.sentences.table import SentenceTable
from annotator.window.review.sentences.training import TrainingBar
from annotator.window.review.sentences.views import CurrentView
from annotator.window.session import Session
from annotator.window.widgets.basics import column, label, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.empty import OrEmpty
from core.review.filters import SentenceFilter, Show
from core.workflows.review.listing import Listing


class ListOrRemedy(QWidget):
    models_wanted = Signal()

    def __init__(
        self, session: Session, table: SentenceTable, current: CurrentView, training: TrainingBar
    ) -> None:
        super().__init__()
        self._table, self._current = table, current
        self.summary = Line("small")
        self._paired_test = label(wrap=True)
        self._paired_test.hide()
        self._list = OrEmpty(table, session.runner)
        self._remedies: dict[Remedy, Callable[[], object]] = {
            Remedy.IMPORT: partial(import_files, session, self),
            Remedy.JUDGE: partial(session.page_wanted.emit, "study"),
            Remedy.PREDICT: training.predict,
            Remedy.PREDICT_GOLD: training.retrain,
            Remedy.COMPARE: self.models_wanted.emit,
            Remedy.RETRAIN: training.retrain,
            Remedy.TEACH: partial(current.ask, Show.TEACH),
            Remedy.WIDEN: lambda: current.show(current.view.unfiltered()),
            Remedy.SHOW_ALL: lambda: current.show(SentenceFilter()),
            Remedy.SEARCH_ALL: lambda: current.take_detour(
                SentenceFilter(search=current.view.search)
            ),
        }
        self.setLayout(column(self._paired_test, wide(self._list), spacing=4))

    def show_listing(self, listing: Listing, origin: str) -> bool:
        """Show the list or the reason that it is empty, and return whether it has sentences."""
        status = self._current.status
        has_model = bool(status.model or listing.ids)
        self.summary.setText(wording.summary(listing, origin) if has_model else "")
        self._paired_test.setText(wording.paired_test(listing))
        self._paired_test.setVisible(bool(self._paired_test.text()))
        had_focus = self._list.isAncestorOf(self.window().focusWidget() or self)
        if empty := emptiness(listing, status):
            remedies = [(each.value, self._remedies[each]) for each in empty.remedies]
            self._list.show_empty(empty.heading, empty.explanation, *remedies)
        else:
            self._list.show_content()
            if had_focus:
                self._table.setFocus()
        return not empty
