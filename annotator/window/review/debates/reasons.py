"""The chosen speaker: where they stand, their pins, and every pull on them."""

from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from annotator.window import theme
from annotator.window.review.debates import wording
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.desk import Desk, Focus
from annotator.window.widgets.basics import column, label, row, toggle, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.tables import Field, Index, RecordTable
from core.records.debates import Side
from core.records.graph import LinkKind, pair
from core.stance.whatif.outcome import Pull

BAR_WIDTH = 64


class Reasons(QWidget):
    def __init__(self, desk: Desk, actions: Actions) -> None:
        super().__init__()
        self._desk = desk
        self._name, self._status = Line("heading"), Line("muted")
        self._pins = {
            side: toggle(
                side,
                partial(actions.toggle_pin, side),
                "link",
                tip=f"Hold this speaker to {side}, and let the links carry it. Again to unpin.",
            )
            for side in (Side.OPPOSE, Side.SUPPORT)
        }
        for side, pin in self._pins.items():
            pin.setAccessibleName(f"Pin to {side}")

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
        self._table.clicked.connect(desk.evidence_wanted)
        self._shown: object = None

        heading = row(wide(self._name), label("Pin to", "muted"), *self._pins.values(), spacing=3)
        self.setLayout(column(heading, self._status, self._table, spacing=3))
        desk.moved.connect(self._show_standing)
        desk.changed.connect(self._follow)

    def _inspect(self, pull: Pull) -> None:
        self._desk.inspect(Focus(self._desk.focus.speaker, pull.kind, pull.other))

    def _follow(self) -> None:
        self._show_standing()
        desk, focus = self._desk, self._desk.focus
        is_classified = focus.speaker in desk.outcome.labels
        pulls = desk.outcome.pulls(focus.speaker) if is_classified else []
        chosen = focus.kind, focus.other
        if focus.link and chosen not in [(pull.kind, pull.other) for pull in pulls]:
            pulls.append(Pull(0.0, *chosen))
        if (shown := (desk.outcome, focus.speaker, pulls)) != self._shown:
            self._shown = shown
            self._table.show_records(pulls)
            self._table.setColumnWidth(1, BAR_WIDTH)
        self._table.select(lambda pull: (pull.kind, pull.other) == chosen)

    def _show_standing(self) -> None:
        desk, speaker = self._desk, self._desk.focus.speaker
        standing, name = desk.outcome.standings.get(speaker), desk.name(speaker)
        self._name.setText(f"Speaker {name}" if name.isdigit() else name)
        for side, pin in self._pins.items():
            pin.setEnabled(standing is not None)
            pin.setChecked(desk.scenario.pins.get(speaker) is side)
        if standing is None:
            self._status.setText("Has no speech that the model reads")
            return
        status = wording.status(standing).capitalize()
        if not standing.is_pinned:
            margin = (desk.margins or {}).get(speaker)
            status += f" · margin {wording.amount(margin.cost) if margin else '…'}"
        self._status.setText(status)

    def _reason(self, pull: Pull) -> str:
        desk, speaker = self._desk, self._desk.focus.speaker
        if pull.kind is None:
            return "Their own text"
        if pull.other is None:
            standing = desk.outcome.standings.get(speaker)
            party = standing.node.party if standing else None
            is_corrected = speaker in desk.outcome.case.corrections.parties
            return f"Party: {desk.party_name(party)}" if is_corrected else desk.lane_name(party)
        is_edited = (pull.kind, pair(speaker, pull.other)) in desk.scenario.links
        sign = "≈" if pull.kind is LinkKind.SIMILARITY else "↔"
        return f"{sign} {desk.name(pull.other)}{' (edited)' if is_edited else ''}"

    def _faded(self, pull: Pull) -> QColor | None:
        return None if pull.strength else QColor(theme.colours().muted)


class _Bars(QStyledItemDelegate):
    """Leftwards for oppose and rightwards for support, as in the graph."""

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
