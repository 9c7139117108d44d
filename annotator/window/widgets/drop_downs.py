"""A form of drop-downs whose questions follow from the answers so far, as in a preview."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from annotator.window.widgets.basics import choice, label, tooltip

T = TypeVar("T")

WIDEST_TITLE = 130


@dataclass(frozen=True)
class DropDown(Generic[T]):
    section: str
    title: str
    name: str
    """For screen readers."""
    options: Sequence[tuple[str, str]]
    answer: str = field(compare=False)
    choose: Callable[[str], T] = field(compare=False)
    """From an answer to the settings that have it."""


class DropDownForm(QWidget, Generic[T]):
    chosen = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._form = QFormLayout(self)
        self._form.setContentsMargins(0, 0, 8, 0)
        self._form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._questions: list[DropDown[T]] = []
        self._boxes: list[QComboBox] = []

    def show_questions(self, questions: Sequence[DropDown[T]]) -> None:
        """Show these questions. Boxes that are unchanged stay, and so does the focus."""
        focused = next((box.accessibleName() for box in self._boxes if box.hasFocus()), None)
        while self._questions != list(questions[: len(self._questions)]):
            self._remove_last()
        for question in questions[len(self._questions) :]:
            self._add(question)
        self._questions = list(questions)
        for question, box in zip(questions, self._boxes, strict=True):
            with QSignalBlocker(box):
                box.setCurrentIndex(max(box.findData(str(question.answer)), 0))
            if question.name == focused:
                box.show()
                box.setFocus()

    def _add(self, question: DropDown[T]) -> None:
        if self._starts_section(question):
            self._form.addRow(label(question.section, "muted"))
        box, place = choice(question.name, question.options), len(self._questions)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(
            lambda: self.chosen.emit(self._questions[place].choose(box.currentData()))
        )
        elide = Qt.TextElideMode.ElideMiddle
        title = label(self.fontMetrics().elidedText(question.title, elide, WIDEST_TITLE))
        title.setToolTip("" if title.text() == question.title else tooltip(question.title))
        self._form.addRow(title, box)
        if self._boxes:
            self.setTabOrder(self._boxes[-1], box)
        self._questions.append(question)
        self._boxes.append(box)

    def _remove_last(self) -> None:
        self._form.removeRow(self._boxes.pop())
        if self._starts_section(self._questions.pop()):
            self._form.removeRow(self._form.rowCount() - 1)

    def _starts_section(self, question: DropDown[T]) -> bool:
        return question.section != (self._questions[-1].section if self._questions else "")
