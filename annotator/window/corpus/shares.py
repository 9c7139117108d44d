"""The Shares tab: how much of the slice has a label, and what to do where that is unknown."""

from collections.abc import Sequence

from PySide6.QtCore import Signal
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.corpus.share_controls import ShareControls
from annotator.window.corpus.share_marks import ShareDelegate, ShareScale, TimelineView
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.record_table import Field, RecordTable
from annotator.window.widgets.saving import figure_target, save_table
from core.records.shares import GroupShare, Shares
from core.records.slices import Slice
from core.reporting import shares as wording
from core.reporting.share_figure import is_timeline, timeline
from core.workflows.annotation.codebook import study_codebook
from core.workflows.corpus import share_choices

MENU = "&Shares"
GROUP, MARKS, SHARE, COUNTED, JUDGED = range(5)
WIDEST_GROUP = 170


class SharesTab(QWidget):
    group_selected = Signal(Shares, GroupShare)
    slice_wanted = Signal(Slice)

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._shares: Shares | None = None
        self._slice = Slice()
        self._controls = ShareControls()
        self._timeline = TimelineView()
        self._table = RecordTable("Shares", self._fields())
        self._table.setItemDelegateForColumn(MARKS, ShareDelegate(self))
        ShareScale(self._table.horizontalHeader(), MARKS)
        self._notes = label(role="small", wrap=True)
        self._draw = button("Draw the missing round…", self._plan_round, "primary")
        self._reach = button("Show what was drawn from", self._go_to_reached, "link")
        self._reported = QCheckBox("In the report")
        self._exports = (
            button("Export table…", self._export_table),
            button("Figure…", self._export_figure),
        )
        actions = row(self._draw, self._reach, STRETCH, self._reported, *self._exports)
        parts = self._controls, wide(self._timeline), wide(self._table), self._notes, actions
        layout = column(*parts)
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)
        self.setFocusProxy(self._table)

        self._controls.changed.connect(self._estimate)
        self._reported.clicked.connect(self._set_reported)
        self._table.selected.connect(lambda it: self.group_selected.emit(self._shares, it))
        self._table.opened.connect(lambda it: self.slice_wanted.emit(it.slice))
        self._show(None)

    def measure(self, chosen: Slice, columns: Sequence[str]) -> None:
        study, self._slice = self._session.study, chosen
        codebook = study_codebook(study)
        usual = share_choices.usual_label(codebook)
        self._controls.offer(codebook, usual, columns, share_choices.share_models(study))
        self._estimate()

    def commands(self) -> list[Command]:
        return [
            Command(MENU, "Draw the &Missing Round…", self._plan_round, "Ctrl+Shift+M"),
            Command(MENU, "Draw More for the Selected &Group…", self._plan_for_group, "Ctrl+G"),
            Command(MENU, "&Export the Table…", self._export_table, "Ctrl+E", starts_group=True),
            Command(MENU, "Export the &Figure…", self._export_figure, "Ctrl+Shift+E"),
            Command(MENU, "&Copy the Sentence for Methods", self._copy_methods),
            Command(MENU, "Put in the &Report, or Take Out", self._reported.click),
        ]

    def _fields(self) -> list[Field[GroupShare]]:
        def title(row: GroupShare) -> str:
            return wording.group_title(self._shares, row) if self._shares else ""

        def muted(_: GroupShare) -> QColor:
            return QColor(theme.colours().muted)

        return [
            Field("", title, tip=lambda it: f"{title(it)} ({it.documents:,})"),
            Field("", lambda _: "", stretch=True),
            Field(
                "● Share", wording.share_in_words, colour=lambda it: muted(it) if it.lack else None
            ),
            Field("○ Model", lambda it: wording.percent(it.counted), numeric=True, colour=muted),
            Field("Judged", lambda it: f"{it.judged:,}", numeric=True),
        ]

    def _estimate(self) -> None:
        self._show(None)
        question = self._controls.question(self._slice)
        self._session.ask(
            share_choices.shares_or_refusal, question, on_done=self._take, worker="slow"
        )

    def _take(self, answer: Shares | str) -> None:
        if isinstance(answer, str):
            self._notes.setText(answer)
        else:
            self._show(answer)

    def _show(self, shares: Shares | None) -> None:
        self._shares = shares
        self._table.setColumnHidden(COUNTED, not (shares and shares.has_counts))
        self._table.show_records(shares.rows if shares else ())
        self._table.setColumnWidth(GROUP, min(self._table.columnWidth(GROUP), WIDEST_GROUP))
        self._timeline.setVisible(bool(shares and is_timeline(shares)))
        self._draw.setVisible(bool(shares and any(it.wanted for it in shares.rows)))
        self._reach.setVisible(bool(shares and shares.is_beyond_the_rounds))
        for control in (self._reported, *self._exports):
            control.setEnabled(shares is not None)
        if shares is None:
            self._notes.setText("Estimating…")
            return
        if is_timeline(shares):
            self._timeline.show_periods(timeline(shares))
        key = f"● is {wording.quantity(shares)}, with its 95% interval."
        marks = "○ and the dotted line are" if is_timeline(shares) else "○ is"
        count = [f"{marks} the model's uncorrected share, not an estimate."] * shares.has_counts
        self._notes.setText(" ".join([key, *count, *wording.cautions(shares)]))
        reported = share_choices.reported_questions(self._session.study)
        self._reported.setChecked(shares.question in reported)

    def _plan_round(self, rows: Sequence[GroupShare] = ()) -> None:
        if shares := self._shares:
            with self._session.guard():
                protocol = share_choices.missing_round(self._session.study, shares, rows)
                self._session.round_wanted.emit(protocol)

    def _plan_for_group(self) -> None:
        self._plan_round(list(filter(None, [self._table.current()])))

    def _go_to_reached(self) -> None:
        """Show the slice that the latest round was drawn from."""
        if self._shares:
            self._controls.set_only_matching(self._shares.reached[-1].only_matching)
            self.slice_wanted.emit(self._shares.reached[-1])

    def _set_reported(self, is_reported: bool) -> None:
        if self._shares:
            with self._session.guard():
                share_choices.set_reported(self._session.study, self._shares, is_reported)

    def _export_table(self) -> None:
        if self._shares:
            save_table(self._session, self, wording.shares_table(self._shares, for_export=True))

    def _export_figure(self) -> None:
        # The writers are slow to load.
        from core.workflows.corpus.share_outputs import export_shares

        session, shares = self._session, self._shares
        if shares and (target := figure_target(self, wording.shares_title(shares))):
            session.run("Exporting", export_shares, shares, *target, on_done=session.notify)

    def _copy_methods(self) -> None:
        if methods := self._shares and wording.methods_sentence(self._shares):
            QGuiApplication.clipboard().setText(methods)
        self._session.notify("Copied." if methods else "There is no estimate to describe yet.")
