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
        self._drop_downs: list[DropDown[T]] = []
        self._boxes: list[QComboBox] = []

    def show_drop_downs(self, drop_downs: Sequence[DropDown[T]]) -> None:
        """Show these questions. Boxes that are unchanged stay, and so does the focus."""
        focused = next((box.accessibleName() for box in self._boxes if box.hasFocus()), None)
        while self._drop_downs != list(drop_downs[: len(self._drop_downs)]):
            self._remove_last()
        for drop_down in drop_downs[len(self._drop_downs) :]:
            self._add(drop_down)
        self._drop_downs = list(drop_downs)
        for drop_down, box in zip(drop_downs, self._boxes, strict=True):
            with QSignalBlocker(box):
                box.setCurrentIndex(max(box.findData(str(drop_down.answer)), 0))
            if drop_down.name == focused:
                box.show()
                box.setFocus()

    def _add(self, drop_down: DropDown[T]) -> None:
        if self._starts_section(drop_down):
            self._form.addRow(label(drop_down.section, "muted"))
        box, place = choice(drop_down.name, drop_down.options), len(self._drop_downs)
        box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        box.currentIndexChanged.connect(
            lambda: self.chosen.emit(self._drop_downs[place].choose(box.currentData()))
        )
        elide = Qt.TextElideMode.ElideMiddle
        title = label(self.fontMetrics().elidedText(drop_down.title, elide, WIDEST_TITLE))
        title.setToolTip("" if title.text() == drop_down.title else tooltip(drop_down.title))
        self._form.addRow(title, box)
        if self._boxes:
            self.setTabOrder(self._boxes[-1], box)
        self._drop_downs.append(drop_down)
        self._boxes.append(box)

    def _remove_last(self) -> None:
        self._form.removeRow(self._boxes.pop())
        if self._starts_section(self._drop_downs.pop()):
            self._form.removeRow(self._form.rowCount() - 1)

    def _starts_section(self, drop_down: DropDown[T]) -> bool:
        return drop_down.section != (self._drop_downs[-1].section if self._drop_downs else "")
