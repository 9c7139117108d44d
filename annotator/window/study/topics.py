"""Topic phrases, each with its live count of matching documents."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QLabel, QLineEdit, QWidget

from annotator.window.session import Session
from annotator.window.widgets.basics import column, label, row
from core.records.wording import counted
from core.workflows.blocks import count_matches

PAUSE_MS = 150
ENOUGH = 1000  # counting every match of a common word in a large corpus takes seconds


class TopicList(QWidget):
    changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lines: list[tuple[QLineEdit, QLabel]] = []
        self._with_speeches = False
        self._needed = 0
        self._pause = QTimer(self, singleShot=True, interval=PAUSE_MS)
        self._pause.timeout.connect(self._count)
        self._layout = column(spacing=4)
        self._shortage = label(role="warning")
        self._shortage.hide()
        self.setLayout(column(self._layout, self._shortage, spacing=4))
        self._add_line()

    @property
    def topics(self) -> tuple[str, ...]:
        return tuple(filter(None, (field.text().strip() for field, _ in self._lines)))

    def set_topics(self, topics: tuple[str, ...]) -> None:
        for topic in topics:
            self._lines[-1][0].setText(topic)

    def count_against(self, needed: int, with_speeches: bool) -> None:
        self._needed, self._with_speeches = needed, with_speeches
        self._pause.start()

    def _add_line(self) -> None:
        hint = "Another topic" if self._lines else "Such as: gun control"
        field, count = QLineEdit(placeholderText=hint), label(role="muted")
        field.setAccessibleName(f"Topic {len(self._lines) + 1}")
        field.textChanged.connect(self._edited)
        field.returnPressed.connect(self.focusNextChild)
        count.setMinimumWidth(count.fontMetrics().horizontalAdvance("0,000+ matches"))
        self._layout.addLayout(row(field, count))
        if self._lines:
            self.setTabOrder(self._lines[-1][0], field)
        self._lines.append((field, count))

    def _edited(self) -> None:
        if self._lines[-1][0].text():
            self._add_line()
        self.changed.emit()

    def _count(self) -> None:
        if not self.isVisible():
            return
        for field, count in self._lines:
            count.clear()
            if any(map(str.isalnum, field.text())):
                count.setText(self._matches(field.text()))
        is_short = any(count.text().startswith("⚠") for _, count in self._lines)
        self._shortage.setText(f"Each topic needs {self._needed:,} documents.")
        self._shortage.setVisible(is_short)

    def _matches(self, topic: str) -> str:
        most = max(ENOUGH, self._needed)
        matches = count_matches(self._session.study, topic, self._with_speeches, most=most)
        if matches < self._needed:
            return f"⚠ {counted(matches, 'match', 'matches')}"
        return counted(matches, "match", "matches") if matches < most else f"{most:,}+ matches"
