"""The card under the graph: the chosen speaker, with their evidence, their words and the drawer."""

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import (
    QCheckBox,
    QFrame,
    QStackedWidget,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTabBar,
    QWidget,
)

from annotator.window import theme
from annotator.window.commands import Commands, context_menu, menu_button
from annotator.window.review.debates import prose
from annotator.window.review.debates.actions import Actions
from annotator.window.review.debates.drawer import Drawer
from annotator.window.review.debates.evidence import EvidencePanel
from annotator.window.review.debates.transcript import TranscriptView
from annotator.window.review.debates.view_model import DebateViewModel, SpeakerSelection
from annotator.window.widgets.basics import column, explained, holder, row, wide
from annotator.window.widgets.eliding import Line
from annotator.window.widgets.record_table import Field, Index, RecordTable
from core.debates.debate import Side
from core.debates.graph import LinkKind, pair
from core.debates.whatif.outcome import Pull

BAR_WIDTH = 44
FEWEST_ROWS = 6


class LowerCard(QFrame):
    def __init__(self, view_model: DebateViewModel, actions: Actions, menu: Commands) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._view_model = view_model
        self.evidence = EvidencePanel(view_model, actions)
        self.transcript = TranscriptView(view_model)
        self.drawer = Drawer(view_model)
        self._whole_debate = QCheckBox("Whole debate")
        self._whole_debate.setAccessibleName("Whole debate")
        self._whole_debate.toggled.connect(self.transcript.show_whole_debate)

        reasons = Reasons(view_model)
        context_menu(reasons, menu)
        pages = {
            "Evidence": holder(row(wide(reasons), wide(self.evidence), spacing=4)),
            "Transcript": self.transcript,
            "Details": self.drawer,
        }
        self._tabs, self._pages = QTabBar(expanding=False), QStackedWidget()
        self._tabs.setAccessibleName("About the speaker and the debate")
        for title, page in pages.items():
            self._tabs.addTab(title)
            self._pages.addWidget(page)
        self._tabs.currentChanged.connect(self._show_tab)

        self._name, self._status = Line(), explained(Line("muted"), "Margin", "Rebel")
        self._name.setStyleSheet("font-weight: 600")
        edit = explained(menu_button("Pin or edit…", menu), "Pin")
        heading = row(wide(self._name), edit, self._tabs)
        status = row(wide(self._status), self._whole_debate)
        layout = column(heading, status, wide(self._pages), spacing=1)
        layout.setContentsMargins(10, 4, 6, 4)
        self.setLayout(layout)
        self._show_tab(0)
        view_model.evidence_wanted.connect(lambda: self.bring_up(self.evidence))
        view_model.cue_wanted.connect(self._show_cue)
        view_model.moved.connect(self._follow)
        view_model.changed.connect(self._follow)

    def switch_tabs(self) -> None:
        self.bring_up(self.evidence if self.transcript.isVisible() else self.transcript)

    def switch_extent(self) -> None:
        self.bring_up(self.transcript)
        self._whole_debate.toggle()

    def bring_up(self, panel: QWidget) -> None:
        self._view_model.graph_wanted.emit()
        for index in range(self._pages.count()):
            if (page := self._pages.widget(index)) and page.isAncestorOf(panel):
                self._tabs.setCurrentIndex(index)

    def _show_cue(self, cue: str) -> None:
        self.bring_up(self.transcript)
        self.transcript.show_cue(cue)

    def _show_tab(self, index: int) -> None:
        self._pages.setCurrentIndex(index)
        self._whole_debate.setVisible(self._pages.currentWidget() is self.transcript)

    def _follow(self) -> None:
        view_model, speaker = self._view_model, self._view_model.selection.speaker
        self._name.setText(view_model.spoken[1].name)
        if (result := view_model.outcome.results.get(speaker)) is None:
            self._status.setText(prose.left_out(view_model))
            return
        status = prose.status(view_model, result).capitalize()
        if result.side and not result.is_fixed:
            margin = (view_model.margins or {}).get(speaker)
            status += f" · margin {prose.amount(margin.cost) if margin else '…'}"
        self._status.setText(status)


class Reasons(QWidget):
    def __init__(self, view_model: DebateViewModel) -> None:
        super().__init__()
        self._view_model = view_model
        fields: list[Field[Pull]] = [
            Field("Reason", self._reason, stretch=True, colour=self._faded),
            Field("Towards", lambda pull: ""),
            Field(
                "Pull", lambda pull: prose.signed(pull.strength), numeric=True, colour=self._faded
            ),
        ]
        self._table = RecordTable("Pulls on the speaker", fields)
        self._table.horizontalHeader().hide()
        line = self.fontMetrics().height() + 6
        self._table.verticalHeader().setMinimumSectionSize(line)
        self._table.verticalHeader().setDefaultSectionSize(line)
        self._table.setMinimumHeight(FEWEST_ROWS * line + 2)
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
            is_imported = view_model.editor.run.model.is_imported
            return "Their imported score" if is_imported else "Their own text"
        if pull.kind is LinkKind.MOVER:
            return prose.mover_pull(view_model, speaker)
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
