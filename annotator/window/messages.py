"""Where the window speaks: a banner for refusals, and the status bar for progress and notes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar

from annotator.window.runner import Runner
from annotator.window.widgets.basics import button, holder, label, row
from annotator.window.worker import Step

NOTE_MS = 12_000
BAR_STEPS = 1000  # a count of bytes would overflow the bar's 32 bits


class Banner(QFrame):
    """It stays until it is dismissed, and blocks nothing meanwhile."""

    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self.setProperty("role", "banner")
        self.setAccessibleName("Problem")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        layout = row(self.message, button("Dismiss", self.hide), margin=8)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.hide()
        runner.refused.connect(self._show_message)
        runner.started.connect(self.hide)

    def _show_message(self, text: str) -> None:
        self.message.setText(text)
        self.show()


class StatusBar(QStatusBar):
    def __init__(self, runner: Runner) -> None:
        super().__init__(sizeGripEnabled=False)
        self._stage = label()
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._bar.setFixedWidth(220)
        self._job = holder(row(self._stage, self._bar, button("Cancel", runner.cancel, "link")))
        self.addPermanentWidget(self._job)
        self.setFixedHeight(self.sizeHint().height())  # so that a job doesn't shift the page
        self._job.hide()
        runner.started.connect(self._show_job)
        runner.stepped.connect(self._show_step)
        runner.ended.connect(self._job.hide)
        runner.noted.connect(self._show_note)

    def _show_job(self, title: str) -> None:
        self.clearMessage()
        self._show_step(Step(title, 0, 0))
        self._job.show()

    def _show_step(self, step: Step) -> None:
        self._stage.setText(step.stage)
        self._bar.setMaximum(BAR_STEPS if step.total else 0)
        self._bar.setValue(BAR_STEPS * step.done // step.total if step.total else 0)

    def _show_note(self, text: str) -> None:
        self.showMessage(text, NOTE_MS)
