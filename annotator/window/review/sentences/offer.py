"""The bar below the list, which leads to a speech's sentences or closest news, and back."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from annotator.window.widgets.basics import button, row, toggle, wide
from annotator.window.widgets.eliding import Line
from core.review.filters import SentenceFilter


class Offer(QWidget):
    view_wanted = Signal(SentenceFilter)
    back_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._document: int | None = None
        self.origin = ""
        self._name = Line("muted")
        self._news = toggle(
            "Closest news", self.list_news, tip="The news sentences closest to this speech"
        )
        self._own = toggle("Its sentences", self._list_own, tip="List this speech's own sentences")
        self._back = button(
            "Back", self.back_wanted.emit, "link", "Return to the previous list (Esc)"
        )
        self.setLayout(row(wide(self._name), self._news, self._own, self._back, spacing=4))
        self.hide()

    def show_document(self, document_id: int, origin: str, is_speech: bool) -> None:
        self._document, self.origin = document_id, origin
        self._name.setText(f"Speech by {origin}" if is_speech else origin)
        self._news.setVisible(is_speech)
        self.show()

    def mark(self, view: SentenceFilter) -> None:
        self._news.setChecked(view.near_speech is not None)
        self._own.setChecked(view.document is not None)
        self._back.setVisible(view.is_detour)
        if self._news.isHidden() and not view.is_detour:  # an article has no closest news
            self.hide()

    def list_news(self) -> None:
        if self._news.isVisible():
            self.view_wanted.emit(SentenceFilter(near_speech=self._document))

    def _list_own(self) -> None:
        self.view_wanted.emit(SentenceFilter(document=self._document))
