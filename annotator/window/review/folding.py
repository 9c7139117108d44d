"""The strip at the outer edge of each side of Review, which folds that side away."""

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.widgets.basics import tooltip


class FoldStrip(QAbstractButton):
    """A button that folds one side away, and is checked while that side is folded."""

    def __init__(self, side: QWidget, name: str, key: str) -> None:
        super().__init__()
        self.side, self.name, self.key = side, name, key
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Expanding)
        self.toggled.connect(self._fold)
        self._fold(False)

    def sizeHint(self) -> QSize:
        return QSize(self.fontMetrics().height() + 2, 0)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, is_lit = theme.colours(), self.isChecked() or self.underMouse()
        with QPainter(self) as painter:
            if is_lit:
                painter.fillRect(self.rect(), QColor(colours.selection))
            painter.setPen(QColor(colours.text if is_lit else colours.muted))
            painter.translate(0, self.height())
            painter.rotate(-90)
            upright = QRectF(0, 0, self.height(), self.width())
            painter.drawText(upright, Qt.AlignmentFlag.AlignCenter, self.text())

    def _fold(self, is_folded: bool) -> None:
        self.setText(f"{'Show' if is_folded else 'Hide'} the {self.name}")
        self.setToolTip(tooltip(f"{self.text()} ({self.key})"))
        self.side.setHidden(is_folded)
