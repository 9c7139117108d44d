"""One sentence in large type, with its neighbours if the study shows them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea

from annotator.window.widgets.basics import STRETCH, TextRole, column, holder, label, row
from core.records.answers import Item


class SentenceView(QScrollArea):
    def __init__(self, size: TextRole = "display") -> None:
        super().__init__(widgetResizable=True)
        self.setAccessibleName("Sentence")
        self._before = label(role="muted", wrap=True)
        self._text = label(role=size, wrap=True)
        self._after = label(role="muted", wrap=True)
        lines = self._before, self._text, self._after
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        measure = holder(column(STRETCH, *lines, STRETCH, spacing=18))
        measure.setMaximumWidth(900)
        self.setWidget(holder(row(measure)))

    def show_item(self, item: Item) -> None:
        self._before.setText(item.before)
        self._text.setText(item.text)
        self._after.setText(item.after)
        self.setAccessibleDescription(item.text)
        self.verticalScrollBar().setValue(0)
