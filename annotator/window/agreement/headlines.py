"""The row of headline figures. Each is a button that leads to its sentences."""

from PySide6.QtCore import QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QSizePolicy, QWidget

from annotator.window import theme
from annotator.window.widgets.basics import button, column, label, row, tooltip, wide
from core.base.wording import counted, listed
from core.coding.agreement.figures import IDLE_SECONDS, Agreement, AgreementResults
from core.coding.agreement.wording import about_exclusion, about_marks, show_seconds, timed_step
from core.coding.codebook.questions import FLAG_NAMES, Kind
from core.coding.standards.selections import Disputed, Selection, Shared
from core.statistics.estimates import Estimate, Unit

PADDING = 10
VALUE_SCALE = 1.7


class Headlines(QWidget):
    chosen = Signal(Selection)
    times_wanted = Signal()
    study_wanted = Signal()
    second_coding_wanted = Signal(int)
    """With the number of sentences that would help, or 0."""

    def __init__(self) -> None:
        super().__init__()
        self._alpha = _Headline(
            "Krippendorff's α", "Agreement beyond chance: 0 is chance, and 1 is perfect.", True
        )
        self._observed = _Headline("Observed", "How often two judgments of one text are alike.")
        self._fleiss = _Headline("Fleiss' κ", "Like α, if every text has as many judgments.")
        self._items = _Headline("Judged twice or more", "What these figures rest on.")
        self._time = _Headline("Median time", f"Times over {IDLE_SECONDS} s are left out as idle.")
        self._flags = _Headline("Flags", "Drop or replace what was flagged on the Study page.")
        self._nominal = _Headline("Nominal α", "What α would be if the labels were in no order.")
        self._remark = label(role="warning", wrap=True)
        coefficients = self._alpha, self._nominal, self._observed, self._fleiss
        tiles = *coefficients, self._items, self._time, self._flags
        self._marks = label(wrap=True)
        self._wanted = 0
        self._remedy = button(
            "Add a second coding…", lambda: self.second_coding_wanted.emit(self._wanted)
        )
        words = column(self._marks, self._remark, spacing=2)
        self.setLayout(column(row(*tiles), row(wide(words), self._remedy)))

        for tile in coefficients:
            tile.clicked.connect(lambda: self.chosen.emit(Disputed()))
        self._items.clicked.connect(lambda: self.chosen.emit(Shared()))
        self._time.clicked.connect(self.times_wanted)
        self._flags.clicked.connect(self.study_wanted)

    def show_agreement(self, agreement: Agreement, findings: AgreementResults) -> None:
        is_nominal = agreement.kind is Kind.SINGLE and not findings.questions[1:]
        self._alpha.setText("Krippendorff's α" if is_nominal else agreement.alpha_name)
        self._nominal.setVisible(agreement.kind.is_scale)
        self._fleiss.setVisible(agreement.kind is Kind.SINGLE)
        self._nominal.show_figure(agreement.nominal_alpha, Unit.DECIMAL)
        self._alpha.show_figure(agreement.alpha, Unit.DECIMAL)
        self._observed.show_figure(agreement.observed, Unit.PERCENT)
        self._fleiss.show_figure(agreement.fleiss_kappa, Unit.DECIMAL)
        documents = counted(agreement.documents, "document")
        self._items.show_value(f"{agreement.items:,}", f"from {documents}")
        seconds = agreement.median_seconds
        self._time.show_value(show_seconds(seconds), f"for {timed_step(findings)}", seconds.reason)
        self._flags.show_value(
            f"{findings.flags:,}", f"“{FLAG_NAMES[agreement.question.unit].lower()}”"
        )
        reasons = "\n".join(map(about_exclusion, findings.excluded))
        names = [each.evaluator for each in findings.excluded]
        excluded = f"{listed(names, most=3)} are excluded." if len(names) > 1 else reasons
        standing = f"{about_marks(agreement)} {excluded}"
        self._marks.setToolTip(tooltip(reasons))
        for line, text in ((self._marks, standing), (self._remark, agreement.remark)):
            line.setText(text.strip())
            line.setVisible(bool(line.text()))
        self._wanted = min((it.more_items for it in agreement.marks if it.more_items), default=0)
        self._remedy.setVisible(bool(self._wanted) or not agreement.marks)


class _Headline(QAbstractButton):
    def __init__(self, title: str, meaning: str, is_main: bool = False) -> None:
        super().__init__()
        self._meaning, self._is_main = meaning, is_main
        self._value = self._detail = ""
        self.setText(title)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)

    def show_figure(self, figure: Estimate, unit: Unit) -> None:
        value, _, interval = figure.show(unit).partition(" ")
        detail = f"95%: {interval.strip('()')}" if interval else ""
        self.show_value(value, detail or figure.reason.partition(",")[0], figure.reason)

    def show_value(self, value: str, detail: str, reason: str = "") -> None:
        self._value, self._detail = value, detail
        self.setAccessibleName(self.text())
        self.setAccessibleDescription(f"{value}, {detail}")
        self.setToolTip(tooltip(f"{self._meaning}\n{reason}".strip()))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(120, round((2 + VALUE_SCALE) * self.fontMetrics().height()) + 2 * PADDING - 4)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours = theme.colours()
        box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
        inside = box.adjusted(PADDING + 2, PADDING - 2, -PADDING, 2 - PADDING)
        detail = self.fontMetrics().elidedText(
            self._detail, Qt.TextElideMode.ElideRight, int(inside.width())
        )
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            is_lit = self.underMouse() or self.hasFocus()
            painter.setPen(QColor(colours.accent if is_lit else colours.line))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(box, 8, 8)

            painter.setPen(QColor(colours.muted))
            painter.drawText(inside, Qt.AlignmentFlag.AlignTop, self.text())
            painter.drawText(inside, Qt.AlignmentFlag.AlignBottom, detail)

            font = self.font()
            font.setPointSizeF(font.pointSizeF() * VALUE_SCALE)
            font.setBold(self._is_main)
            painter.setFont(font)
            painter.setPen(QColor(colours.accent if self._is_main else colours.text))
            painter.drawText(inside, Qt.AlignmentFlag.AlignVCenter, self._value)
