"""A codebook while it is being typed, and the table in which a question's labels are typed."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from annotator.window import theme
from annotator.window.widgets.basics import choice, tooltip
from annotator.window.widgets.record_table import ROOT, Index, Role
from core.base.wording import folded, spelling
from core.coding.codebook.labels import (
    SEVEN_LABELS,
    TWO_LABELS,
    Coarse,
    Label,
    Meaning,
    joined_examples,
    parse_meaning,
    split_examples,
)
from core.coding.codebook.questions import Codebook, Condition, Kind, Question

BLANK = Label("", "", "")
EMPTY = (BLANK,) * 3
YES_OR_NO = Label("yes", "", ""), Label("no", "", "")
THREE_POINTS = Label("-1", "Negative", ""), Label("0", "Neutral", ""), Label("1", "Positive", "")
FIVE_POINTS = tuple(Label(str(point), "", "") for point in range(1, 6))

_STOCK = {each.label: each for each in (*SEVEN_LABELS, *TWO_LABELS, *THREE_POINTS)}
_FOLLOWING = {
    "label": ("name", "short_name", "definition", "examples", "group", "means"),
    "name": ("short_name",),
}
"""The details that Aisle supplied, and that go when this field is typed over."""


@dataclass(eq=False)
class DraftLabel:
    typed: Label
    origins: tuple[str, ...] = ()
    """The study's labels that this row stands for: its own, and any that were merged into it."""

    @property
    def label(self) -> str:
        return self.typed.label or self.typed.name

    def type_in(self, field: str, value: Any) -> None:
        old, typed = self.typed, replace(self.typed, **{field: value})
        if field in _FOLLOWING and folded(value) != folded(getattr(old, field)):
            stock = _STOCK.get(old.label, BLANK)
            stale = [it for it in _FOLLOWING[field] if getattr(old, it) == getattr(stock, it)]
            if field == "label":  # names that only repeated it
                names = "name", "short_name"
                stale += [it for it in names if folded(getattr(old, it)) == folded(old.label)]
            typed = replace(typed, **{each: getattr(BLANK, each) for each in stale})
        self.typed = typed


@dataclass(eq=False)
class DraftQuestion:
    """Its condition points to other drafts, so that it follows when they are renamed."""

    details: Question
    """All but its labels and its condition."""
    stored: Question | None = None
    """The study's question that it continues."""
    rows: list[DraftLabel] = field(default_factory=list)
    earlier: "DraftQuestion | None" = None
    asked_after: list[DraftLabel] = field(default_factory=list)

    @property
    def filled(self) -> list[DraftLabel]:
        return [each for each in self.rows if each.typed != BLANK]

    @property
    def typed(self) -> Question:
        labels = [each.typed for each in self.filled]
        if not self.details.kind.is_scale:
            labels = [replace(each, is_off_scale=False) for each in labels]
        answers = tuple(each.label for each in self.asked_after)
        asked_if = Condition(self.earlier.details.name, answers) if self.earlier else None
        id = self.stored.id if self.stored else 0
        return replace(self.details, labels=tuple(labels), asked_if=asked_if, id=id)

    @property
    def renames(self) -> dict[str, str]:
        return {origin: each.label for each in self.filled for origin in each.origins}

    def start_from(self, labels: Iterable[Label]) -> None:
        stored = {each.label for each in self.stored or ()}
        self.rows = [DraftLabel(each, tuple({each.label} & stored)) for each in labels]

    def set_kind(self, kind: Kind, is_in_use: bool) -> None:
        """Labels that nobody has typed or given make way for some that suit the kind."""
        was_scale, labels = self.details.kind.is_scale, tuple(each.typed for each in self.rows)
        self.details = replace(self.details, kind=kind)
        is_untouched = labels in (YES_OR_NO, THREE_POINTS, EMPTY, SEVEN_LABELS, TWO_LABELS)
        if is_untouched and not is_in_use and not (was_scale and kind.is_scale):
            if self.stored and self.stored.kind is kind:
                self.start_from(self.stored)
            else:
                start = {Kind.SINGLE: YES_OR_NO, Kind.MULTIPLE: EMPTY}.get(kind, THREE_POINTS)
                self.start_from(start)


def drafts_of(questions: Sequence[Question], stored: Codebook) -> list[DraftQuestion]:
    """Each continues the study's question of its name. Their conditions must have been checked."""
    by_name = {spelling(each.name): each for each in stored}
    drafts: dict[str, DraftQuestion] = {}
    for question in questions:
        draft = DraftQuestion(question, by_name.get(spelling(question.name)))
        draft.start_from(question)
        if condition := question.asked_if:
            draft.earlier = drafts[spelling(condition.question)]
            draft.asked_after = [it for it in draft.earlier.rows if it.label in condition.labels]
        drafts[spelling(question.name)] = draft
    return list(drafts.values())


@dataclass(frozen=True, slots=True)
class _LabelColumn:
    field: str
    title: str
    width: int
    """In letters. With 0, it shares the spare room."""
    help: str


_COLUMNS = (
    _LabelColumn("label", "Label", 14, "What is stored and exported."),
    _LabelColumn("name", "Name", 20, "What evaluators read. If empty, the label."),
    _LabelColumn("key", "Key", 5, "A digit from 1 to 9, or a letter. If empty, the next free one."),
    _LabelColumn("definition", "Choose it when the {}…", 0, "The label's definition."),
    _LabelColumn("examples", "Examples", 0, "Separate several examples with |."),
    _LabelColumn("group", "Group", 11, "Labels in one group count as one at the coarse level."),
    _LabelColumn("means", "Means", 14, "What the built-in models call this, if anything."),
    _LabelColumn("short_name", "Short name", 11, "For buttons and tables, if the name is long."),
    _LabelColumn("is_off_scale", "Off the scale", 12, "Space ticks an answer like “can't tell”."),
)
_MEANS, _OFF_SCALE = map([each.field for each in _COLUMNS].index, ("means", "is_off_scale"))


class LabelTable(QTableView):
    edited = Signal()
    row_wanted = Signal()
    """Down was pressed in the last row."""

    def __init__(self, noun: str) -> None:
        super().__init__()
        self._model = _LabelModel(self, noun)
        self._model.dataChanged.connect(self.edited)
        self.setModel(self._model)
        self.setAccessibleName("Labels")
        self.setItemDelegateForColumn(_MEANS, _MeansDelegate(self))
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setHighlightSections(False)
        for index, described in enumerate(_COLUMNS):
            if described.width:
                self.setColumnWidth(
                    index, described.width * self.fontMetrics().horizontalAdvance("n")
                )
            else:
                header.setSectionResizeMode(index, QHeaderView.ResizeMode.Stretch)

    @property
    def position(self) -> int:
        return self.currentIndex().row()

    @property
    def column_help(self) -> str:
        return _COLUMNS[max(self.currentIndex().column(), 0)].help

    def show_labels(self, question: DraftQuestion, position: int = 0) -> None:
        self._model.replace(question.rows)
        self.setColumnHidden(_OFF_SCALE, not question.details.kind.is_scale)
        self.setCurrentIndex(self._model.index(min(position, len(question.rows) - 1), 0))

    def mark_fault(self, row: DraftLabel | None) -> None:
        self._model.at_fault = row
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows = self._model.rows
        is_past_end = event.key() == Qt.Key.Key_Down and self.position == len(rows) - 1
        if is_past_end and not (rows and rows[-1].typed == BLANK):
            self.row_wanted.emit()
        else:
            super().keyPressEvent(event)


class _LabelModel(QAbstractTableModel):
    def __init__(self, parent: QWidget, noun: str) -> None:
        super().__init__(parent)
        self.rows: list[DraftLabel] = []
        self.at_fault: DraftLabel | None = None
        self._noun = noun

    def replace(self, rows: list[DraftLabel]) -> None:
        self.beginResetModel()
        self.rows = list(rows)
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_COLUMNS)

    def flags(self, index: Index) -> Qt.ItemFlag:
        if index.column() == _OFF_SCALE:
            return super().flags(index) | Qt.ItemFlag.ItemIsUserCheckable
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        is_title = orientation is Qt.Orientation.Horizontal and role == Role.DisplayRole
        return _COLUMNS[section].title.format(self._noun) if is_title else None

    def data(self, index: Index, role: int = 0) -> Any:
        draft, field = self.rows[index.row()], _COLUMNS[index.column()].field
        value = getattr(draft.typed, field)
        if role == Role.BackgroundRole and draft is self.at_fault:
            return QColor(theme.colours().warning_fill)
        if index.column() == _OFF_SCALE:
            state = Qt.CheckState.Checked if value else Qt.CheckState.Unchecked
            return state if role == Role.CheckStateRole else None
        text = joined_examples(value) if field == "examples" else str(value or "")
        if role == Role.ToolTipRole:
            return tooltip(text)
        return text if role in (Role.DisplayRole, Role.EditRole) else None

    def setData(self, index: Index, value: Any, role: int = 0) -> bool:
        field = _COLUMNS[index.column()].field
        if field == "examples":
            value = split_examples(value)
        elif field == "means":
            value = parse_meaning(value) if value else None
        elif field == "is_off_scale":
            value = Qt.CheckState(value) is Qt.CheckState.Checked
        self.rows[index.row()].type_in(field, value)
        self.dataChanged.emit(index, index)
        return True


class _MeansDelegate(QStyledItemDelegate):
    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        meanings = "", Meaning.FACT, Coarse.OPINION, *list(Meaning)[1:]
        box = choice("Means", ((meaning, meaning) for meaning in meanings))
        box.setParent(parent)
        box.activated.connect(lambda: self.commitData.emit(box))
        return box
