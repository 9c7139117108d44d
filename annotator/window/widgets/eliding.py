"""Widgets that end a long name with an ellipsis, where Qt's would widen the pane or cut it off."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QComboBox,
    QLabel,
    QSizePolicy,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QToolTip,
)

from annotator.window.widgets.basics import TextRole, tooltip

NOTE_MARK = "\N{EM SPACE}"
"""In a `Chooser`, what follows this is shown only in the open list."""


class Line(QLabel):
    """One line of text, elided to fit, with the whole text as its tooltip."""

    def __init__(self, role: TextRole = "") -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.contentsRect(), Qt.AlignmentFlag.AlignVCenter, self._fitted())

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and self._fitted() != self.text():
            QToolTip.showText(event.globalPos(), tooltip(self.text()) + self.toolTip(), self)
            return True
        return super().event(event)

    def _fitted(self) -> str:
        room = self.contentsRect().width()
        return self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, room)


class Chooser(QComboBox):
    """A drop-down that elides its current text, and widens its list when opened."""

    def __init__(self, name: str, characters: int) -> None:
        super().__init__(maxVisibleItems=24)
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(characters)

    def offer(self, none: str, options: dict[str, str]) -> None:
        """List `none` and then these texts, by value. The choice stays if it is still offered."""
        if [None, *options] != [self.itemData(index) for index in range(self.count())]:
            chosen = self.currentData()
            self.clear()
            self.addItem(none, None)
            for value, text in options.items():
                self.addItem(text, value)
            self.setCurrentIndex(self.findData(chosen) if chosen in options else 0)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, 700))
        super().showPopup()

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionComboBox()
        self.initStyleOption(option)
        name, room = self.currentText().partition(NOTE_MARK)[0], self.width() - 34
        option.currentText = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, room)
        painter = QStylePainter(self)
        with painter:
            painter.drawComplexControl(QStyle.ComplexControl.CC_ComboBox, option)
            painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)
