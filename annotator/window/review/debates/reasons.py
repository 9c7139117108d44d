"""Every pull on the chosen speaker."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from annotator.window import theme
from annotator.window.review.debates import wording
from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets.basics import column
from annotator.window.widgets.record_table import Field, Index, RecordTable
from core.records.debates import Side
from core.records.graph import LinkKind, pair
from core.stance.whatif.outcome import Pull

BAR_WIDTH = 44


class Reasons(QWidget):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        fields: list[Field[Pull]] = [
            Field("Reason", self._reason, stretch=True, colour=self._faded),
            Field("Towards", lambda pull: ""),
            Field(
                "Pull", lambda pull: wording.signed(pull.strength), numeric=True, colour=self._faded
            ),
        ]
        self._table = RecordTable("Pulls on the speaker", fields)
        self._table.horizontalHeader().hide()
        self._table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        self._table.setItemDelegateForColumn(1, _Bars(self._table))
        self._table.selected.connect(self._inspect)
        self._table.clicked.connect(view_model.evidence_wanted)
        self._shown: object = None

        self.setLayout(column(self._table))
        view_model.changed.connect(self._follow)

    def _inspect(self, pull: Pull) -> None:
        self._view_model.inspect(
            SpeakerSelection(self._view_model.selection.speaker, pull.kind, pull.other)
        )

    def _follow(self) -> None:
        view_model, selection = self._view_model, self._view_model.selection
        is_classified = selection.speaker in view_model.outcome.labels
        pulls = view_model.outcome.pulls(selection.speaker) if is_classified else []
        chosen = selection.kind, selection.other
        if selection.link and chosen not in [(pull.kind, pull.other) for pull in pulls]:
            pulls.append(Pull(0.0, *chosen))
        if (shown := (view_model.outcome, selection.speaker, pulls)) != self._shown:
            self._shown = shown
            self._table.show_records(pulls)
            self._table.setColumnWidth(1, BAR_WIDTH)
        self._table.select(lambda pull: (pull.kind, pull.other) == chosen)

    def _reason(self, pull: Pull) -> str:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        if pull.kind is None:
            return (
                "Their imported score"
                if view_model.editor.run.model.is_imported
                else "Their own text"
            )
        if pull.kind is LinkKind.MOVER:
            return wording.mover_pull(view_model, speaker)
        if pull.other is None:
            result = view_model.outcome.results.get(speaker)
            party = result.node.party if result else None
            kind = "Party" if view_model.editor.knows_parties else "Predicted party"
            if speaker in view_model.outcome.inputs.corrections.parties:
                kind = "Corrected party"
            return f"{kind}: {view_model.party_name(party)}"
        is_edited = (pull.kind, pair(speaker, pull.other)) in view_model.scenario.links
        sign = "≈" if pull.kind is LinkKind.SIMILARITY else "↔"
        return f"{sign} {view_model.name(pull.other)}{' (edited)' if is_edited else ''}"

    def _faded(self, pull: Pull) -> QColor | None:
        return None if pull.strength else QColor(theme.colours().muted)


class _Bars(QStyledItemDelegate):
    """Draws each pull as a bar: leftwards for oppose and rightwards for support."""

    def __init__(self, table: RecordTable[Pull]) -> None:
        super().__init__(table)
        self._rows = table.rows

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        cell, strength = QRectF(option.rect), self._rows.records[index.row()].strength
        longest = max(0.5, *(abs(pull.strength) for pull in self._rows.records))
        middle, length = cell.center(), strength / longest * cell.width() / 2
        bar = QRectF(middle - QPointF(0, 4), middle + QPointF(length, 4)).normalized()
        painter.fillRect(bar, theme.colour_of(Side.SUPPORT if strength > 0 else Side.OPPOSE))
        painter.setPen(QColor(theme.colours().line))
        painter.drawLine(QPointF(middle.x(), cell.top()), QPointF(middle.x(), cell.bottom()))
