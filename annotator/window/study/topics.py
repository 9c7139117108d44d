"""Topic phrases, each with its live count of matching documents."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from annotator.window.widgets.basics import column, label, row
from core.records.wording import counted


class TopicList(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._lines: list[tuple[QLineEdit, QLabel]] = []
        self._layout = column(spacing=4)
        self._shortage = label(role="warning")
        self._shortage.hide()
        self.setLayout(column(self._layout, self._shortage, spacing=4))
        self._add_line()

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(filter(None, (field.text().strip() for field, _ in self._lines)))

    def set_topics(self, topics: tuple[str, ...]) -> None:
        for field, _ in self._lines:
            field.clear()
        for place, topic in enumerate(topics):
            self._lines[place][0].setText(topic)

    def show_counts(self, matches: Mapping[str, int], needed: int) -> None:
        """Show each topic's number of matches, if known, and warn of those with too few."""
        for field, count in self._lines:
            found = matches.get(field.text().strip()) if field.text().strip() else None
            warning = "⚠ " if found is not None and found < needed else ""
            count.setText("" if found is None else warning + counted(found, "match", "matches"))
        self._shortage.setText(f"Each topic needs {needed:,} documents.")
        self._shortage.setVisible(any(matches.get(it, needed) < needed for it in self.topics))

    def _add_line(self) -> None:
        hint = "Another topic" if self._lines else "Such as: gun control"
        field, count = QLineEdit(placeholderText=hint), label(role="muted")
        field.setAccessibleName(f"Topic {len(self._lines) + 1}")
        field.textChanged.connect(self._edited)
        field.returnPressed.connect(self.focusNextChild)
        count.setMinimumWidth(count.fontMetrics().horizontalAdvance("00,000 matches"))
        self._layout.addLayout(row(field, count))
        if self._lines:
            self.setTabOrder(self._lines[-1][0], field)
        self._lines.append((field, count))

    def _edited(self) -> None:
        if self._lines[-1][0].text():
            self._add_line()
        last = max((place for place, it in enumerate(self._lines) if it[0].text()), default=-1)
        for place, line in enumerate(self._lines):
            for widget in line:
                widget.setVisible(place <= last + 1)
        self.changed.emit()
