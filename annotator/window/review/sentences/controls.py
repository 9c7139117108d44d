"""The top of the pane: the search, what to show, and the switch for the other filters."""

from dataclasses import replace

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from annotator.window.review.sentences.filters import ValueBox
from annotator.window.review.sentences.wording import SHOWS
from annotator.window.widgets.basics import row
from core.records.views import Classifier, Show, View

TYPING_PAUSE_MS = 250


class ViewControls(QWidget):
    changed = Signal(View)
    left = Signal()
    """The user has finished typing."""

    def __init__(self) -> None:
        super().__init__()
        self._view = View()
        self._pause = QTimer(self, singleShot=True, interval=TYPING_PAUSE_MS)
        self._pause.timeout.connect(self._apply_search)
        self._search = QLineEdit(placeholderText="Search both sides", clearButtonEnabled=True)
        self._search.setAccessibleName("Search")
        self._search.textEdited.connect(lambda: self._pause.start())
        self._search.returnPressed.connect(self._apply_search)
        self._search.returnPressed.connect(self.left)
        self._show = ValueBox("Show")
        self._show.offer(SHOWS.items(), self._view.show)  # its width is set when first shown
        self._show.chosen.connect(self._apply_show)
        self.filter_switch = QPushButton("Filters", autoDefault=False)
        self.filter_switch.setCheckable(True)
        self.setLayout(row(self._search, self._show, self.filter_switch, spacing=6))

    def show_view(self, view: View) -> None:
        if view.search not in (self._view.search, self._search.text().strip()):
            self._search.setText(view.search)
        self._view = view
        self._show.offer(SHOWS.items(), view.show)

    def start_search(self) -> None:
        self._search.setFocus()
        self._search.selectAll()

    def hideEvent(self, event: QHideEvent) -> None:
        self._apply_search()

    def _apply_search(self) -> None:
        self._pause.stop()
        if (search := self._search.text().strip()) != self._view.search:
            self.changed.emit(replace(self._view, search=search))

    def _apply_show(self, show: Show) -> None:
        """One classifier's verdicts cover few sentences, so only the scored views keep to it."""
        classifier = self._view.classifier if show.needs_gold else Classifier()
        whole_study = replace(self._view, document=None, near_speech=None)
        self.changed.emit(replace(whole_study, show=show, classifier=classifier, cell=None))
