"""The widget that takes an answer to a question, by key, by click or by typing."""

from collections.abc import Callable, Collection, Iterable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Signal
from PySide6.QtGui import (
    QKeyEvent,
)
from PySide6.QtWidgets import (
    QApplication,
    QWidget,
)

from annotator.window.commands import Command
from annotator.window.widgets.basics import (
    caption,
    column,
    holder,
    row,
    wide,
)
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.label_buttons import LabelButtons, OnceButton, Room
from annotator.window.widgets.label_finder import FIND_KEY, RETURN, LabelFinder
from core.coding.codebook.questions import NONE, Question

_FINDING = {FIND_KEY: "Find a Label"}


def key_commands(
    group: str, questions: Iterable[Question], press: Callable[[str], None]
) -> list[Command]:
    """A command for each key of these questions, of which one at a time is on view."""
    names: dict[str, list[str]] = {}
    for question in questions:
        keyed = {each.key.upper(): each.name for each in question}
        for key, name in (_FINDING if question.is_chosen_by_typing else keyed).items():
            names.setdefault(key, []).append(name)

    def text(names: list[str]) -> str:
        first, *others = dict.fromkeys(names)
        return caption(" / ".join([first, *others[:2], *["…"][: len(others) > 2]]))

    return [
        Command(group, text(its), partial(press, key), key, keeps_its_key=True)
        for key, its in names.items()
    ]


class LabelKeys(QWidget):
    """Takes an answer to any question: by a key or a click, by ticks and Return, or by typing."""

    chosen = Signal(str)
    ticked = Signal(str)
    """The set so far, after a label of a `multiple` question was ticked or unticked."""

    def __init__(
        self, question: Question, room: Room = Room.SMALL, home: QWidget | None = None
    ) -> None:
        """`home` has the focus between answers. Return ends a set there, also an empty one."""
        super().__init__()
        self.question = Question(())
        self._room, self._home = room, home
        self._body = QWidget()
        self._layout = column(self._body)
        self.setLayout(self._layout)
        self.set_question(question)
        if home:
            home.installEventFilter(self)

    @property
    def is_in_use(self) -> bool:
        return self.isVisible() and self.isEnabled()

    @property
    def unsaved(self) -> str | None:
        """The set that is ticked, if the ticks have changed since `mark`."""
        return None if self._ticks == self._marked else self.question.joined(self._ticks)

    @property
    def typing_place(self) -> QWidget:
        """What should have the focus when an answer is awaited."""
        return self._finder or self._home or self

    def set_question(self, question: Question) -> None:
        """Show a question's labels. The page must then announce that its commands have changed."""
        if question == self.question:
            return
        self.question = question
        self._finder = LabelFinder(question, self._room) if question.is_chosen_by_typing else None
        self._labels = self._finder or LabelButtons(question, self._room)
        self._labels.picked.connect(self._choose)
        self._done = OnceButton()
        self._done.clicked.connect(self._end)
        self._summary = Line("muted")
        if self._finder:
            self._finder.ended.connect(self._end)
            self._finder.left.connect(self._go_home)
        ending = holder(row(wide(self._summary), self._done))
        parts = [wide(self._labels), ending]
        if self._room is Room.BESIDE:  # where the last labels may have to be scrolled to
            parts.reverse()
        body = holder(column(*parts, spacing=6))
        ending.setVisible(question.is_multiple)
        self._body.hide()
        self._body.deleteLater()
        self._body = body
        self._layout.addWidget(body)
        self.mark(None)

    def commands(self, group: str) -> list[Command]:
        """A command for each key. They act only while the labels are visible and enabled."""
        return key_commands(group, [self.question], self.press)

    def mark(
        self, answer: str | None, ticks: str | None = None, disputed: Collection[str] = ()
    ) -> None:
        """Show the stored answer. A set can start from other `ticks`, with some labels in doubt."""
        start = ticks or answer
        self._answer, self._disputed = answer, disputed
        self._marked = self._ticks = frozenset(self.question.labels_in(start) if start else ())
        self._show_ticks()

    def press(self, key: str) -> None:
        if self._finder:
            if key == FIND_KEY and self.is_in_use:
                self._finder.setFocus()
        elif label := next((it.label for it in self.question if it.key.upper() == key), None):
            self._choose(label)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        return event.type() is QEvent.Type.KeyPress and self._takes_return(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.setAccepted(self._takes_return(event))

    def _takes_return(self, event: QEvent) -> bool:
        if not (isinstance(event, QKeyEvent) and event.key() in RETURN and self.is_in_use):
            return False
        if self.question.is_multiple and not event.isAutoRepeat():
            self._end()
        return self.question.is_multiple

    def _choose(self, label: str) -> None:
        if not self.is_in_use:
            return
        if self.question.is_multiple:
            self._ticks ^= {label}
            self._show_ticks()
            if not self.isAncestorOf(QApplication.focusWidget() or self._body.window()):
                self.typing_place.setFocus()  # so that Return ends the set
            self.ticked.emit(self.question.joined(self._ticks))
        else:
            self._give(label)

    def _end(self) -> None:
        if self.question.is_multiple:
            self._give(self.question.joined(self._ticks))

    def _give(self, answer: str) -> None:
        if self._finder:
            self._go_home()
        self.chosen.emit(answer)

    def _go_home(self) -> None:
        (self._home or self).setFocus()

    def _show_ticks(self) -> None:
        self._labels.show_state(self._ticks, self._disputed)
        if self.question.is_multiple:
            ticked = self.question.joined(self._ticks)
            nothing = "None applies." if self._answer == NONE else "Tick all that apply."
            self._summary.setText(self.question.short_name(ticked) if self._ticks else nothing)
            self._done.setText("Return  Done" if self._ticks else "Return  None of these")
