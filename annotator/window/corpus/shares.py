"""The Shares tab: how much of the slice has a label, and what to do where that is unknown."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QColor, QGuiApplication
from PySide6.QtWidgets import QCheckBox, QComboBox, QCompleter, QWidget

from annotator.window import theme
from annotator.window.commands import Command
from annotator.window.corpus.share_marks import ShareDelegate, ShareScale, TimelineView
from annotator.window.session import Session
from annotator.window.widgets.basics import STRETCH, button, column, label, row, wide
from annotator.window.widgets.dialogs import figure_target, save_table
from annotator.window.widgets.eliding import Chooser, Line
from annotator.window.widgets.record_table import Field, RecordTable
from core.coding.codebook.editing import load_question
from core.coding.codebook.questions import NONE, Question
from core.corpus.documents import Sentence, Unit
from core.corpus.slices import Slice
from core.findings import estimating, share_wording
from core.findings.estimating import judged_behind
from core.findings.share_figure import is_timeline, timeline
from core.findings.share_wording import group_title
from core.findings.shares import NO_MODEL, GroupShare, ShareRequest, Shares, usual_label
from core.models import listing

MENU = "&Shares"
GROUP, MARKS, SHARE, COUNTED, JUDGED = range(5)
WIDEST_GROUP = 170
WIDEST_LIST = 600

LINES = 3
LONGEST_TEXT = 1_000
Judged = tuple[Sentence, float]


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
        question = load_question(study)
        usual = usual_label(question)
        self._controls.offer(question, usual, columns, listing.predicting_models(study))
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
            return share_wording.group_title(self._shares, row) if self._shares else ""

        def muted(_: GroupShare) -> QColor:
            return QColor(theme.colours().muted)

        return [
            Field("", title, tip=lambda it: f"{title(it)} ({it.documents:,})"),
            Field("", lambda _: "", stretch=True),
            Field(
                "● Share",
                lambda it: share_wording.share_in_words(self._shares, it) if self._shares else "",
                colour=lambda it: muted(it) if it.lack else None,
            ),
            Field(
                "○ Model", lambda it: share_wording.percent(it.counted), numeric=True, colour=muted
            ),
            Field("Judged", lambda it: f"{it.judged:,}", numeric=True),
        ]

    def _estimate(self) -> None:
        self._show(None)
        request = self._controls.request(self._slice)
        self._session.ask(estimating.shares_or_refusal, request, on_done=self._take, worker="slow")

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
        key = f"● is {share_wording.quantity(shares)}, with its 95% interval."
        marks = "○ and the dotted line are" if is_timeline(shares) else "○ is"
        count = [f"{marks} the model's uncorrected share, not an estimate."] * shares.has_counts
        self._notes.setText(" ".join([key, *count, *share_wording.cautions(shares)]))
        reported = estimating.reported_requests(self._session.study)
        self._reported.setChecked(shares.request in reported)

    def _plan_round(self, rows: Sequence[GroupShare] = ()) -> None:
        if shares := self._shares:
            with self._session.guard():
                protocol = estimating.missing_round(self._session.study, shares, rows)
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
                estimating.set_reported(self._session.study, self._shares, is_reported)

    def _export_table(self) -> None:
        if self._shares:
            save_table(
                self._session, self, share_wording.shares_table(self._shares, for_export=True)
            )

    def _export_figure(self) -> None:
        # The writers are slow to load.
        from core.exporting import export_shares

        session, shares = self._session, self._shares
        if shares and (target := figure_target(self, share_wording.shares_title(shares))):
            session.run("Exporting", export_shares, shares, *target, on_done=session.notify)

    def _copy_methods(self) -> None:
        if methods := self._shares and share_wording.methods_sentence(self._shares):
            QGuiApplication.clipboard().setText(methods)
        self._session.notify("Copied." if methods else "There is no estimate to describe yet.")


class ShareControls(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._label, self._by = Chooser("Label", 9), Chooser("Group by", 8)
        self._model = Chooser("Model", 9)
        self._matching = QCheckBox()
        self._is_by_chosen = False
        self._by.activated.connect(self._keep_grouping)
        for box in (self._label, self._by, self._model):
            box.activated.connect(self.changed)
        self._matching.clicked.connect(self.changed)
        words = label("Share of"), self._label, label("by"), self._by, label("with"), self._model
        self.setLayout(row(*words, STRETCH, self._matching, spacing=6))
        self.setFocusProxy(self._label)

    def offer(
        self, question: Question, usual_label: str, columns: Sequence[str], models: Sequence[str]
    ) -> None:
        """Fill the drop-downs, and keep each choice that is still on offer."""
        labels = [*question.groups, *(it.label for it in question), *[NONE] * question.is_multiple]
        _fill(self._label, ((question.name_of(it), it) for it in labels), usual_label)
        _let_type(self._label, question.is_chosen_by_typing)
        self._matching.setText(f"Matching {question.noun}s only")
        self._matching.setHidden(question.unit is Unit.DOCUMENT and not self._matching.isChecked())
        if not self._is_by_chosen:
            self._by.clear()
        usual_column = next((it for it in ("party", "source") if it in columns), "")
        groupings = [("nothing", ""), *((it, it) for it in columns if it != "date")]
        _fill(self._by, groupings, usual_column)
        if self._model.count() == 1:  # having no model was no choice
            self._model.clear()
        _fill(self._model, [*((it, it) for it in models), ("no model", NO_MODEL)], "")

    def request(self, chosen: Slice) -> ShareRequest:
        self._matching.setEnabled(bool(chosen.query))
        return ShareRequest(
            replace(chosen, only_matching=bool(chosen.query) and self._matching.isChecked()),
            self._label.currentData(),
            self._by.currentData(),
            self._model.currentData(),
        )

    def set_only_matching(self, only_matching: bool) -> None:
        self._matching.setChecked(only_matching)

    def _keep_grouping(self) -> None:
        self._is_by_chosen = True


def _fill(box: QComboBox, options: Iterable[tuple[str, str]], usual: str) -> None:
    chosen = box.currentData()
    box.clear()
    for text, value in options:
        box.addItem(text, value)
    box.setCurrentIndex(next((it for it in map(box.findData, (chosen, usual)) if it >= 0), 0))


def _let_type(box: QComboBox, can_type: bool) -> None:
    """Let any part of a name be typed. What is typed and not chosen gives way to the choice."""
    if can_type == box.isEditable():
        return
    box.setEditable(can_type)
    if (field := box.lineEdit()) and (completer := box.completer()):
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setMinimumContentsLength(20)
        completer.setFilterMode(Qt.MatchFlag.MatchContains)
        completer.setCompletionMode(QCompleter.CompletionMode.PopupCompletion)
        if popup := completer.popup():
            popup.setMinimumWidth(min(box.view().sizeHintForColumn(0) + 30, WIDEST_LIST))
        field.editingFinished.connect(lambda: box.setEditText(box.itemText(box.currentIndex())))


class JudgedList(QWidget):
    opened = Signal(Sentence)
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._label_name = ""
        self._heading = Line()
        self._fields: list[Field[Judged]] = [
            Field("", lambda it: " ".join(it[0].text[:LONGEST_TEXT].split()), stretch=True),
            Field("Judged as", lambda it: self._verdict(it[1])),
        ]
        self._table = RecordTable("Judged sentences", self._fields)
        self._table.setWordWrap(True)
        self._table.setAlternatingRowColors(True)
        self._table.verticalHeader().setDefaultSectionSize(LINES * self.fontMetrics().height() + 8)
        self._table.opened.connect(lambda it: self.opened.emit(it[0]))
        back = button("Back to the documents", self.closed.emit, "link")
        self.setLayout(column(row(wide(self._heading), back), self._table))
        self.setFocusProxy(self._table)

    def show_group(self, shares: Shares, group: GroupShare) -> None:
        self._label_name = shares.question.name_of(shares.request.label)
        self._fields[0] = replace(self._fields[0], title=shares.question.noun.title())
        sentences = judged_behind(self._session.study, group.judgments)
        hidden = group.judged - len(sentences)
        self._heading.setText(
            f"{group_title(shares, group)}: {group.judged:,} judged"
            + (f", {hidden:,} hidden until everyone has judged them" if hidden else "")
        )
        self._table.show_records(sentences)

    def _verdict(self, part: float) -> str:
        if part in (0, 1):
            return self._label_name if part else "Other"
        return f"{self._label_name}, by {part:.0%}"
