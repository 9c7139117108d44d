"""An evaluator's block: the guidelines, then one item at a time, then what to do next."""

import time
from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QRectF, QSize, Qt, QUrl, Signal
from PySide6.QtGui import (
    QColor,
    QDesktopServices,
    QHideEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QShowEvent,
)
from PySide6.QtWidgets import (
    QAbstractSlider,
    QLineEdit,
    QSizePolicy,
    QStackedWidget,
    QWidget,
)

from annotator.window import theme
from annotator.window.commands import EDIT, UNDO, Command
from annotator.window.label.screen import Screen
from annotator.window.runner import Runner
from annotator.window.widgets.basics import (
    STRETCH,
    button,
    column,
    explained,
    holder,
    label,
    row,
    wide,
)
from annotator.window.widgets.empty import OrEmpty, Remedy
from annotator.window.widgets.guidelines import GuidelinesView
from annotator.window.widgets.label_buttons import OnceButton
from core.base.wording import counted
from core.coding.codebook.questions import Question
from core.coding.judgments import advice_if_undecided
from core.coding.rounds.labelling import Labelling

GROUP = "Label"
Scroll = QAbstractSlider.SliderAction


class LabelView(QWidget):
    started = Signal()
    """The evaluator has left the guidelines for their work."""

    def __init__(self, labelling: Labelling, runner: Runner, way_on: Remedy | None = None) -> None:
        """`way_on` is offered at the end of a block that is in a study."""
        super().__init__()
        self.labelling = labelling
        self._runner = runner
        self._way_on = way_on
        self._shown_at = time.monotonic()

        self._strip = ProgressStrip()
        self._strip.position_chosen.connect(self._move_to)
        self._count = label(role="muted")
        self._saved = label(role="muted")
        self._saved.setAlignment(Qt.AlignmentFlag.AlignRight)
        self._saved.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self._codebook = codebook = labelling.block.codebook
        self._screen = Screen(codebook, labelling.longest, remark=self._saved)
        self._screen.chosen.connect(self._give)
        self._screen.question_wanted.connect(self._turn_to)
        self._flag = OnceButton(f"{codebook.flag_key.upper()}  {codebook.flag_name}")
        explained(self._flag, "Flag").setCheckable(True)
        self._flag.clicked.connect(lambda: self._give(None))
        self._note = QLineEdit(placeholderText="N  Add a note, for whoever settles the labels")
        self._note.setAccessibleName("Note")
        self._note.editingFinished.connect(self._save_note)
        self._note.returnPressed.connect(self._take_focus)
        self._guidelines = GuidelinesView()
        self._guidelines.show_text(labelling.block.guidelines)
        self._work = OrEmpty(self._work_area())
        self._stack = QStackedWidget()
        self._stack.addWidget(self._work)
        self._stack.addWidget(self._guidelines_area())

        name = labelling.block.title
        self.header = row(
            explained(label(name, "heading"), "Block", "Round"),
            STRETCH,
            self._strip,
            self._count,
            STRETCH,
            button("G  Guidelines", self._toggle_guidelines),
            spacing=12,
        )
        self.setLayout(column(self.header, self._stack, spacing=12, margin=20))
        self._show_position()
        self._show_guidelines(labelling.done == 0 and labelling.position == 0)

    def commands(self) -> list[Command]:
        codebook = self._codebook
        turning = [
            Command(GROUP, "Previous Question", lambda: self._turn(-1), "Up", repeats=True),
            Command(GROUP, "Next Question", lambda: self._turn(1), "Down", repeats=True),
        ]
        paging = [
            Command(GROUP, f"Scroll {way}", partial(self._scroll, step), f"Pg{way}", repeats=True)
            for way, step in (("Up", Scroll.SliderPageStepSub), ("Down", Scroll.SliderPageStepAdd))
        ]
        back = f"Back to the {codebook.noun.title()}"
        return [
            Command(EDIT, UNDO, self._undo),
            *self._screen.commands(GROUP),
            Command(GROUP, codebook.flag_name, lambda: self._give(None), codebook.flag_key),
            Command(GROUP, "Back", self._back, "Left", repeats=True),
            Command(GROUP, "Skip", self._skip, "Right", repeats=True),
            *turning * (len(codebook) > 1),
            *paging * self._screen.is_prose,
            Command(GROUP, "Note", self._start_note, "N"),
            Command(GROUP, "Guidelines", self._toggle_guidelines, "G"),
            Command(GROUP, back, lambda: self._show_guidelines(False), "Esc"),
        ]

    def continue_with(self, labelling: Labelling) -> None:
        """Take up a fresh reading of the same block, which others may have changed."""
        if self.labelling.differs_from(labelling):
            self.labelling = labelling
            self._show_position()
        self._guidelines.show_text(labelling.block.guidelines)

    def showEvent(self, event: QShowEvent) -> None:
        self._shown_at = time.monotonic()

    def hideEvent(self, event: QHideEvent) -> None:
        self._save_note()
        with self._runner.guard():
            if saved := self._save_ticks():
                self._saved.setText(saved)
                self._show_position()

    def _work_area(self) -> QWidget:
        footer = row(
            button("←  Back", self._back),
            button("→  Skip", self._skip),
            self._flag,
            self._note,
            button("Undo", self._undo),
        )
        return holder(column(wide(self._screen), footer, spacing=12))

    def _guidelines_area(self) -> QWidget:
        self._start = button("Start labelling", lambda: self._show_guidelines(False), "primary")
        self._start.setAutoDefault(True)  # so that Return presses it
        hint = label(
            "Press G to see these guidelines again. Each label is saved as you give it.", "muted"
        )
        measure = holder(column(self._guidelines, row(hint, STRETCH, self._start), spacing=12))
        measure.setMaximumWidth(1040)
        return holder(row(measure))

    def _toggle_guidelines(self) -> None:
        self._show_guidelines(self._work.isVisible())

    def _show_guidelines(self, is_wanted: bool) -> None:
        if self._stack.currentIndex() and not is_wanted:
            self.started.emit()
        self._stack.setCurrentIndex(is_wanted)
        self._start.setText("Continue" if self.labelling.done else "Start labelling")
        self.setFocusProxy(self._start if is_wanted else self._screen.keys.typing_place)
        self.setFocus()
        self._shown_at = time.monotonic()

    def _take_focus(self) -> None:
        if self._stack.currentWidget() is self._work:
            self._show_guidelines(False)

    def _give(self, chosen: str | None) -> None:
        if not self._screen.isVisible():
            return
        seconds = time.monotonic() - self._shown_at
        if chosen is None:
            self._take(lambda: self.labelling.flag(seconds), self._said(self._codebook.flag_name))
        else:
            said = self._said(self._in_words(chosen))
            self._take(lambda: self.labelling.label(chosen, seconds), said, saves_ticks=False)

    def _in_words(self, answer: str) -> str:
        question = self.labelling.question
        return f"{question.name}: " * (len(self._codebook) > 1) + question.name_of(answer)

    def _said(self, words: str) -> str:
        return f"✓ Saved {self._codebook.noun} {self.labelling.position + 1:,}: {words}"

    def _save_ticks(self) -> str:
        """Store a set that is left without Return, and return the words that say so."""
        if (ticks := self._screen.keys.unsaved) is None:
            return ""
        self.labelling.label(ticks, time.monotonic() - self._shown_at, moves_on=False)
        self._screen.keys.mark(ticks)
        return self._said(self._in_words(ticks))

    def _undo(self) -> None:
        if self.labelling.can_undo or self._screen.keys.unsaved:
            self._take(self.labelling.undo, "✓ Undone")

    def _turn(self, step: int) -> None:
        if self._screen.isVisible():
            self._screen.turn(step)
        else:
            self._scroll(Scroll.SliderSingleStepAdd if step > 0 else Scroll.SliderSingleStepSub)

    def _turn_to(self, question: Question) -> None:
        self._take(lambda: self.labelling.turn_to(question), "")

    def _scroll(self, step: Scroll) -> None:
        text = self._guidelines if self._guidelines.isVisible() else self._screen.text
        text.verticalScrollBar().triggerAction(step)

    def _back(self) -> None:
        self._move_to(self.labelling.position - 1)

    def _skip(self) -> None:
        self._move_to(self.labelling.position + 1)

    def _move_to(self, position: int) -> None:
        if self._work.isVisible():
            self._take(lambda: self.labelling.move_to(position), "")

    def _take(self, step: Callable[[], None], confirmation: str, saves_ticks: bool = True) -> None:
        """The screen moves on, and says "saved", only after the step is committed."""
        self._saved.setText("Not saved")
        with self._runner.guard():
            self.labelling.set_note(self._note.text())
            saved = self._save_ticks() if saves_ticks else ""
            step()
            self._saved.setText(confirmation or saved)
            self._show_position()

    def _start_note(self) -> None:
        if self._note.isVisible():
            self._note.setFocus()

    def _save_note(self) -> None:
        if self._note.isModified():
            self._note.setModified(False)
            with self._runner.guard():
                self.labelling.set_note(self._note.text())
                self._saved.setText("✓ Saved the note")

    def _show_position(self) -> None:
        work = self.labelling
        self._strip.show_progress(work.progress, work.position)
        self._count.setText(f"{work.done:,} of {len(work.items):,} done")
        self._shown_at = time.monotonic()
        if work.position == len(work.items):
            self._note.setText("")
            self._screen.keys.mark(None)
            self._show_end()
            return
        answer = work.answers[work.position]
        self._note.setText(answer.note)
        self._flag.setChecked(answer.is_flagged)
        self._work.show_content()
        self._screen.show_item(work.items[work.position], answer, work.question)
        self._take_focus()

    def _show_end(self) -> None:
        work = self.labelling
        skipped = [index for index, is_done in enumerate(work.progress) if not is_done]
        look_again = "Look through them again", lambda: self._move_to(0)
        if skipped:
            self._work.show_empty(
                f"{counted(len(skipped), self._codebook.noun)} skipped",
                f"Everything else is saved. {advice_if_undecided(work.question)}",
                ("Go to the first", lambda: self._move_to(skipped[0])),
            )
        elif work.packet_path:
            folder = work.packet_path.resolve().parent
            self._work.show_empty(
                "All done. Thank you!",
                f"Your labels are saved in the file that you opened. Send it back:\n\n"
                f"{work.packet_path.name}\nin {folder}",
                ("Show the folder", lambda: QDesktopServices.openUrl(QUrl.fromLocalFile(folder))),
                look_again,
            )
        else:
            remedies = filter(None, [self._way_on, look_again])
            self._work.show_empty("All done", "Your labels are saved in the study.", *remedies)


class ProgressStrip(QWidget):
    position_chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Progress through the block")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setMaximumWidth(560)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._done: Sequence[bool] = ()
        self._position = 0

    def show_progress(self, done: Sequence[bool], position: int) -> None:
        self._done, self._position = done, position
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(560, 18)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.position_chosen.emit(int(event.position().x() / self.width() * len(self._done)))

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        step = self.width() / max(len(self._done), 1)
        stride = max(len(self._done) // self.width(), 1)  # items to a pixel
        width = step - 2 if step > 5 else step * stride
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, step > 5)
            painter.setPen(Qt.PenStyle.NoPen)
            for index in range(0, len(self._done), stride):
                is_done = all(self._done[index : index + stride])
                colour = QColor(colours.accent if is_done else colours.line)
                painter.fillRect(QRectF(index * step, 4, width, 8), colour)
            painter.fillRect(
                QRectF(self._position * step, 14, max(width, 2), 3), QColor(colours.text)
            )
