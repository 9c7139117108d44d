"""A page with nothing to show says what is missing, and has the button that supplies it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QWidget

from annotator.window.widgets.basics import STRETCH, button, column, holder, label, row

Remedy = tuple[str, Callable[[], object]]


class OrEmpty(QStackedWidget):
    """Shows its content, or why there is none."""

    def __init__(self, content: QWidget) -> None:
        super().__init__()
        self.addWidget(content)

    def show_content(self) -> None:
        self.setCurrentIndex(0)
        if notice := self.widget(1):
            self.removeWidget(notice)
            notice.deleteLater()

    def show_empty(self, heading: str, explanation: str, *remedies: Remedy) -> None:
        self.show_content()
        lines = label(heading, "heading", wrap=True), label(explanation, "muted", wrap=True)
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [
            button(text, run, "" if index else "primary")
            for index, (text, run) in enumerate(remedies)
        ]
        middle = holder(
            column(STRETCH, *lines, row(STRETCH, *buttons, STRETCH), STRETCH, spacing=12)
        )
        middle.setMaximumWidth(520)
        notice = holder(row(middle, margin=16))
        self.addWidget(notice)
        self.setCurrentWidget(notice)
