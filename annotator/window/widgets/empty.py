"""A page with nothing to show says what is missing, and has the button that supplies it."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QStackedWidget, QWidget

from annotator.window.runner import Runner
from annotator.window.widgets.basics import STRETCH, button, column, holder, label, row

TEXT_WIDTH = 520
Remedy = tuple[str, Callable[[], object]]


class OrEmpty(QStackedWidget):
    """Shows its content, or why there is none."""

    def __init__(self, content: QWidget, runner: Runner | None = None) -> None:
        """While the `runner` has a job, its title takes the place of the buttons."""
        super().__init__()
        self.addWidget(content)
        self._runner = runner

    def show_content(self) -> None:
        self.setCurrentIndex(0)
        if notice := self.widget(1):
            self.removeWidget(notice)
            notice.deleteLater()

    def show_empty(
        self, heading: str, explanation: str, *remedies: Remedy, is_primary: bool = True
    ) -> None:
        """The first remedy is the primary button, unless the page has another."""
        self.show_content()
        lines = label(heading, "heading", wrap=True), label(explanation, "muted", wrap=True)
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        buttons = [
            button(text, run, "primary" if is_primary and not index else "")
            for index, (text, run) in enumerate(remedies)
        ]
        offer = holder(row(STRETCH, *buttons, STRETCH))
        offer.ensurePolished()
        buttons_width = offer.sizeHint().width()
        if self._runner:
            offer = _UnlessBusy(offer, self._runner)
        middle = holder(column(STRETCH, *lines, offer, STRETCH, spacing=12))
        middle.setMaximumWidth(max(TEXT_WIDTH, buttons_width))
        notice = holder(row(middle, margin=16))
        self.addWidget(notice)
        self.setCurrentWidget(notice)


class _UnlessBusy(QFrame):
    def __init__(self, buttons: QWidget, runner: Runner) -> None:
        super().__init__()
        self._buttons, self._runner, self._job = buttons, runner, label()
        self._job.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setLayout(column(buttons, self._job))
        runner.started.connect(self._follow)
        runner.ended.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        self._job.setText(f"{self._runner.title}…")
        self._job.setVisible(self._runner.is_busy)
        self._buttons.setHidden(self._runner.is_busy)
