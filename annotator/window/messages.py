"""The window's messages: a banner for refusals, and the status bar for progress and notes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QProgressBar, QStatusBar, QWidget

from annotator.window.background import BackgroundRun
from annotator.window.job_messages import Step
from annotator.window.runner import Runner
from annotator.window.widgets.basics import button, holder, label, row, wide

NOTE_MS = 12_000
WIDEST_BANNER = 640
BAR_STEPS = 1000  # a count of bytes would overflow the bar's 32 bits


class Banner(QFrame):
    """Shows a refusal until dismissed. It floats at the upper right, so that nothing moves."""

    def __init__(self, runner: Runner, window: QWidget) -> None:
        super().__init__(window)
        self.setProperty("role", "banner")
        self.setAccessibleName("Problem")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.setLayout(row(wide(self.message), button("Dismiss", self.hide), margin=8))
        self.hide()
        runner.wanted.connect(self.hide)

    def show_message(self, text: str) -> None:
        self.message.setText(text)
        self.place()
        self.show()
        self.raise_()

    def place(self) -> None:
        room = self.window().width()
        width = min(room, WIDEST_BANNER)
        self.setGeometry(room - width, 0, width, self.heightForWidth(width))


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
        self._whole = label(role="note", wrap=True)
        self._whole.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.messageChanged.connect(self._whole.hide)
        runner.wanted.connect(self._whole.hide)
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
        """A note that is too long for the bar stands whole above it, for as long as it lasts."""
        if not (text or self.currentMessage()):  # each step of a slider would repaint the bar
            return
        room = self.width() - self._job.width() * self._job.isVisible() - 16
        lines = self.fontMetrics().horizontalAdvance(text) // max(room, 1) + 1
        self.showMessage(text, NOTE_MS * lines)
        if lines > 1:
            self._whole.setParent(self.window())
            self._whole.setText(text)
            height = self._whole.heightForWidth(room)
            self._whole.setGeometry(0, self.geometry().bottom() + 1 - height, room + 16, height)
            self._whole.show()


class BackgroundStatus(QWidget):
    """How far a slow model has got. It is hidden unless there are sentences left."""

    def __init__(self, run: BackgroundRun, parent: QWidget) -> None:
        super().__init__(parent)
        self._run = run
        self.text = label(role="small")
        self.switch = button("Pause", run.pause_or_resume, "link")
        self.setLayout(row(self.text, self.switch))
        run.moved.connect(self._show_progress)
        self._show_progress()

    def _show_progress(self) -> None:
        if now := self._run.progress:
            total = f"{now.sentences:,} {now.question.noun}s"
            self.text.setText(f"{now.model} has predicted {now.predicted:,} of {total}")
            self.switch.setText("Resume" if self._run.is_paused else "Pause")
        self.setVisible(now is not None)
